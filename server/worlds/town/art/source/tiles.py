"""Draws the tileset."""

import random
from collections.abc import Callable
from functools import partial

from PIL import Image

from palette import (
    EARTH, EARTH_DARK, EMBER, GOLD, GRASS, GRASS_DARK, GRASS_LIGHT, INK, LEAF, LEAF_DARK,
    LEAF_LIGHT, PLASTER, PLUM, RED, ROOF, ROOF_DARK, SLATE, SLATE_DARK, STONE, STONE_DARK,
    STONE_LIGHT, WATER, WATER_LIGHT, WOOD, WOOD_DARK, WOOD_LIGHT, Pen, create_image,
)

TILE_SIZE = 16
COLUMNS = 8


def draw_speckles(pen: Pen, base: str, specks: list[str], seed: int, length: int = 1) -> None:
    rng = random.Random(seed)
    pen.rectangle((0, 0, 15, 15), base)
    for colour in specks:
        x, y = rng.randrange(TILE_SIZE - length), rng.randrange(TILE_SIZE)
        pen.line((x, y, x + length, y), colour)


def draw_brickwork(pen: Pen, face: str, joint: str, width: int) -> None:
    pen.rectangle((0, 0, 15, 15), face)
    for row, y in enumerate(range(3, TILE_SIZE, 4)):
        pen.line((0, y, 15, y), joint)
        for x in range(row % 2 * width // 2, TILE_SIZE, width):
            pen.line((x, y - 3, x, y), joint)


def draw_grass(pen: Pen) -> None:
    draw_speckles(pen, GRASS, [GRASS_DARK, GRASS_LIGHT] * 3, 1)


def draw_tufts(pen: Pen) -> None:
    draw_speckles(pen, GRASS, [GRASS_LIGHT] * 3, 2)
    for x, y in ((3, 5), (10, 11)):
        pen.line((x, y - 1, x + 1, y + 1, x + 3, y - 2), GRASS_DARK)


def draw_flowers(pen: Pen) -> None:
    draw_grass(pen)
    for x, y, petal in ((3, 4, PLASTER), (11, 6, RED), (6, 11, PLASTER)):
        pen.point([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)], petal)
        pen.point((x, y), GOLD)


def draw_lane(pen: Pen) -> None:
    draw_speckles(pen, EARTH, [EARTH_DARK] * 7, 3)


def draw_paving(pen: Pen) -> None:
    draw_brickwork(pen, STONE_LIGHT, STONE, 8)


def draw_water(pen: Pen) -> None:
    draw_speckles(pen, WATER, [WATER_LIGHT] * 3, 4, 3)


def draw_shore(pen: Pen) -> None:
    draw_water(pen)
    pen.rectangle((0, 0, 15, 2), WOOD)
    pen.line((0, 3, 15, 3), WATER_LIGHT)


def draw_wheat(pen: Pen) -> None:
    pen.rectangle((0, 0, 15, 15), EARTH_DARK)
    for x in range(1, TILE_SIZE, 4):
        for y in (1, 9):
            pen.line((x, y + 2, x, y + 6), WOOD_LIGHT)
            pen.rectangle((x, y, x + 1, y + 3), GOLD)


def draw_roof(pen: Pen) -> None:
    draw_brickwork(pen, ROOF, ROOF_DARK, 4)


def draw_wall(pen: Pen) -> None:
    pen.rectangle((0, 0, 15, 15), PLASTER)
    pen.rectangle((0, 0, 15, 1), WOOD_DARK)
    pen.line((0, 0, 0, 15), WOOD)
    pen.rectangle((0, 13, 15, 15), STONE_DARK)


def draw_window(pen: Pen) -> None:
    draw_wall(pen)
    pen.rectangle((4, 4, 12, 10), WATER_LIGHT, WOOD_DARK)
    pen.line((8, 4, 8, 10), WOOD_DARK)


def draw_door(pen: Pen) -> None:
    draw_wall(pen)
    pen.rectangle((3, 3, 13, 15), WOOD, WOOD_DARK)
    pen.point((11, 10), GOLD)


def draw_trunk(pen: Pen) -> None:
    pen.rectangle((6, 2, 9, 13), WOOD, WOOD_DARK)
    pen.ellipse((0, -9, 15, 6), LEAF, LEAF_DARK)


def draw_crown(pen: Pen) -> None:
    pen.ellipse((0, 3, 15, 26), LEAF, LEAF_DARK)
    pen.ellipse((3, 6, 8, 11), LEAF_LIGHT)
    pen.point([(11, 12), (5, 14)], RED)


def draw_hedge(pen: Pen) -> None:
    draw_speckles(pen, LEAF, [LEAF_DARK, LEAF_LIGHT] * 9, 5, 2)


def draw_fence(pen: Pen) -> None:
    for y in (7, 11):
        pen.line((0, y, 15, y), WOOD_LIGHT)
    for x in (2, 10):
        pen.rectangle((x, 4, x + 2, 14), WOOD, WOOD_DARK)


def draw_counter(pen: Pen) -> None:
    pen.rectangle((0, 4, 15, 14), WOOD, WOOD_DARK)
    pen.rectangle((1, 5, 14, 9), WOOD_LIGHT)
    for x in (2, 9):
        pen.ellipse((x, 2, x + 5, 7), GOLD, WOOD)


def draw_well(pen: Pen) -> None:
    pen.ellipse((0, 5, 15, 15), STONE, STONE_DARK)
    pen.ellipse((3, 7, 12, 12), WATER, WOOD_DARK)
    for x in (1, 14):
        pen.line((x, 2, x, 10), WOOD_DARK)
    pen.rectangle((0, 0, 15, 2), ROOF, ROOF_DARK)


def draw_signpost(pen: Pen) -> None:
    pen.rectangle((7, 8, 8, 14), WOOD_DARK)
    pen.rectangle((2, 2, 13, 9), WOOD_LIGHT, WOOD_DARK)
    for y in (4, 7):
        pen.line((4, y, 11, y), WOOD)


def draw_barrel(pen: Pen) -> None:
    pen.rounded_rectangle((3, 2, 12, 14), 3, WOOD, WOOD_DARK)
    for y in (5, 11):
        pen.line((3, y, 12, y), STONE)


def draw_flagstones(pen: Pen) -> None:
    draw_speckles(pen, STONE, [STONE_LIGHT, STONE_DARK, GRASS_DARK] * 2, 6)
    pen.line((0, 15, 15, 15, 15, 0), STONE_DARK)


def draw_masonry(pen: Pen) -> None:
    draw_brickwork(pen, SLATE, SLATE_DARK, 8)
    pen.point([(2, 1), (3, 1), (3, 2), (12, 9), (13, 9)], LEAF)


def draw_bars(pen: Pen) -> None:
    for x in range(1, TILE_SIZE, 4):
        pen.rectangle((x, 0, x + 1, 15), SLATE_DARK)
    for y in (3, 11):
        pen.line((0, y, 15, y), WOOD_DARK, 2)


def draw_day_rune(pen: Pen) -> None:
    pen.ellipse((2, 2, 13, 13), WATER)
    pen.pieslice(((2, 2), (13, 13)), 90, 270, GOLD)
    pen.ellipse((2, 2, 13, 13), None, SLATE_DARK)
    pen.line((8, 3, 6, 7, 9, 9, 7, 12), SLATE_DARK)


def draw_boards(pen: Pen) -> None:
    draw_brickwork(pen, WOOD_LIGHT, WOOD, 16)


def draw_bed(pen: Pen) -> None:
    pen.rectangle((0, 3, 15, 14), WOOD, WOOD_DARK)
    pen.rectangle((1, 4, 14, 12), WATER)
    pen.rectangle((10, 4, 14, 12), PLASTER)


def draw_stool(pen: Pen) -> None:
    for x in (5, 10):
        pen.line((x, 10, x, 14), WOOD_DARK)
    pen.ellipse((3, 6, 12, 11), WOOD, WOOD_DARK)


def draw_table(pen: Pen) -> None:
    pen.rectangle((0, 2, 15, 13), WOOD)
    for y in (2, 13):
        pen.line((0, y, 15, y), WOOD_DARK)
    pen.ellipse((4, 5, 11, 10), GOLD, PLASTER)


def draw_donkey(pen: Pen) -> None:
    for x in (2, 4, 9, 11):
        pen.line((x, 11, x, 15), SLATE_DARK)
    pen.rounded_rectangle((1, 6, 12, 12), 2, STONE_DARK, SLATE_DARK)
    pen.rectangle((5, 6, 8, 9), RED)
    pen.rounded_rectangle((11, 3, 15, 8), 1, STONE_DARK, SLATE_DARK)
    pen.line((12, 0, 12, 3), SLATE_DARK)
    pen.point((13, 5), PLASTER)


def draw_ripples(pen: Pen) -> None:
    draw_speckles(pen, WATER, [WATER_LIGHT] * 3, 9, 3)


def draw_ridge(pen: Pen) -> None:
    draw_roof(pen)
    pen.rectangle((0, 0, 15, 2), WOOD_DARK)
    pen.line((0, 1, 15, 1), WOOD)


def draw_chimney(pen: Pen) -> None:
    draw_roof(pen)
    pen.rectangle((4, 2, 11, 13), STONE, SLATE_DARK)
    pen.rectangle((3, 0, 12, 3), STONE_LIGHT, SLATE_DARK)


def draw_anvil(pen: Pen) -> None:
    pen.rectangle((4, 10, 11, 14), WOOD, WOOD_DARK)
    pen.polygon((1, 4, 14, 4, 13, 7, 10, 7, 11, 10, 4, 10, 5, 7), SLATE, INK)
    pen.line((3, 5, 12, 5), STONE_LIGHT)


def draw_forge(flame: int, pen: Pen) -> None:
    draw_brickwork(pen, SLATE, SLATE_DARK, 8)
    pen.rounded_rectangle((2, 4, 13, 14), 3, INK)
    pen.polygon((3, 14, 5, 8 + flame, 7, 11, 9, 6 - flame, 12, 14), EMBER)
    pen.polygon((6, 14, 8, 10 + flame, 10, 14), GOLD)


def draw_bellows(pen: Pen) -> None:
    pen.polygon((1, 9, 13, 3, 13, 14), EARTH, WOOD_DARK)
    pen.line((2, 8, 15, 2), WOOD, 2)
    pen.line((2, 10, 15, 14), WOOD, 2)
    pen.line((8, 7, 8, 11), EARTH_DARK)


def draw_bar(pen: Pen) -> None:
    pen.rectangle((0, 4, 15, 14), WOOD_DARK)
    pen.rectangle((0, 4, 15, 9), WOOD)
    pen.rectangle((5, 1, 9, 6), GOLD, WOOD_DARK)
    pen.line((6, 1, 8, 1), PLASTER)


def draw_barrow(pen: Pen) -> None:
    for x in (3, 6, 9):
        pen.ellipse((x, 3, x + 3, 7), PLASTER, PLUM)
        pen.point((x + 1, 2), LEAF)
    pen.rectangle((1, 6, 14, 11), WOOD_LIGHT, WOOD_DARK)
    pen.ellipse((5, 9, 11, 15), WOOD, WOOD_DARK)


def draw_scarecrow(pen: Pen) -> None:
    pen.line((8, 6, 8, 15), WOOD_DARK)
    pen.line((1, 7, 15, 7), WOOD_DARK)
    pen.rectangle((5, 6, 11, 11), RED, ROOF_DARK)
    pen.ellipse((5, 1, 11, 6), PLASTER, WOOD_DARK)
    pen.line((3, 1, 13, 1), WOOD_DARK, 2)


def draw_rug(pen: Pen) -> None:
    pen.rectangle((0, 0, 15, 15), ROOF_DARK)
    pen.polygon((8, 2, 14, 8, 8, 14, 2, 8), ROOF, EMBER)


def draw_ladle_sign(pen: Pen) -> None:
    draw_wall(pen)
    pen.rectangle((2, 3, 14, 11), LEAF_DARK, WOOD_DARK)
    pen.line((4, 5, 9, 7), GOLD)
    pen.pieslice(((8, 5), (12, 9)), 0, 180, GOLD)


def draw_beam(pen: Pen) -> None:
    pen.rectangle((0, 0, 15, 15), WOOD_DARK)


def draw_verge(sides: int, pen: Pen) -> None:
    """Draws a grass border. Bits 0 to 3 of `sides` select north, east, south and west."""
    for along, depth in enumerate((2, 2, 1, 1, 2, 3, 2, 1, 1, 2, 2, 3, 2, 1, 2, 2)):
        for inward in range(depth):
            points = ((along, inward), (15 - inward, along), (along, 15 - inward), (inward, along))
            for bit, point in enumerate(points):
                if sides >> bit & 1:
                    pen.point(point, GRASS_DARK if inward == depth - 1 else GRASS)


# Maps refer to a tile by its index in this list, so append new tiles.
TILES: list[Callable[[Pen], None]] = [
    draw_grass, draw_tufts, draw_flowers, draw_lane, draw_paving, draw_water, draw_shore,
    draw_wheat, draw_roof, draw_wall, draw_window, draw_door, draw_trunk, draw_crown, draw_hedge,
    draw_fence, draw_counter, draw_well, draw_signpost, draw_barrel, draw_flagstones, draw_masonry,
    draw_bars, draw_day_rune, draw_boards, draw_bed, draw_stool, draw_table, draw_donkey,
    draw_ripples, draw_ridge, draw_chimney, draw_anvil, partial(draw_forge, 0),
    partial(draw_forge, 1), draw_bellows, draw_bar, draw_barrow, draw_scarecrow, draw_rug,
    draw_ladle_sign, draw_beam, *(partial(draw_verge, sides) for sides in range(1, 16)),
]


def render_tileset() -> Image.Image:
    rows = -(-len(TILES) // COLUMNS)
    sheet, _ = create_image(COLUMNS * TILE_SIZE, rows * TILE_SIZE)
    for index, draw in enumerate(TILES):
        tile, pen = create_image(TILE_SIZE, TILE_SIZE)
        draw(pen)
        sheet.paste(tile, (index % COLUMNS * TILE_SIZE, index // COLUMNS * TILE_SIZE))
    return sheet
