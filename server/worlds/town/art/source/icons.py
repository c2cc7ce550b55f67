"""Draws the icons of items and of entities without a tile, and the frame of the dialogue box."""

from collections.abc import Callable
from functools import partial

from PIL import Image

from palette import (
    EARTH, EMBER, GOLD, INK, LEAF, PAPER, PLASTER, PLUM, RED, SLATE, SLATE_DARK, STONE, STONE_DARK,
    STONE_LIGHT, WATER, WOOD, WOOD_DARK, WOOD_LIGHT, Pen, create_image, add_outline,
)


def draw_coins(pen: Pen) -> None:
    pen.ellipse((3, 3, 12, 12), GOLD, EMBER)
    pen.line((7, 6, 7, 9), PAPER)


def draw_bread(pen: Pen) -> None:
    pen.rounded_rectangle((2, 5, 13, 11), 3, WOOD_LIGHT, WOOD)
    for x in (5, 8, 11):
        pen.line((x, 6, x - 1, 8), PLASTER)


def draw_letter(pen: Pen) -> None:
    pen.rectangle((2, 4, 13, 11), PAPER)
    pen.line((2, 4, 7, 8, 13, 4), EARTH)
    pen.rectangle((7, 7, 8, 8), RED)


def draw_turnip(pen: Pen) -> None:
    pen.line((5, 2, 7, 6, 10, 2), LEAF, 2)
    pen.ellipse((3, 5, 12, 13), PLASTER)
    pen.chord(((3, 5), (12, 13)), 190, 350, PLUM)


def draw_stew(pen: Pen) -> None:
    pen.pieslice(((2, 1), (13, 13)), 0, 180, WOOD)
    pen.ellipse((2, 4, 13, 8), EMBER, WOOD_LIGHT)
    pen.point([(6, 6), (9, 5)], PLASTER)


def draw_ruin_key(pen: Pen) -> None:
    pen.ellipse((2, 5, 6, 10), None, EMBER)
    pen.line((6, 7, 13, 7, 13, 10), EMBER)
    pen.line((10, 7, 10, 9), EMBER)


def draw_sheaf(pen: Pen) -> None:
    for x in (4, 6, 8, 10):
        pen.line((x, 2, 14 - x, 13), GOLD, 2)
    pen.line((5, 8, 10, 8), WOOD)


def draw_charcoal(pen: Pen) -> None:
    pen.polygon((3, 11, 5, 5, 10, 3, 13, 8, 10, 12), SLATE_DARK)
    pen.line((6, 6, 9, 5), STONE_DARK)


def draw_ladle(pen: Pen) -> None:
    pen.line((12, 2, 7, 9), GOLD, 2)
    pen.pieslice(((2, 5), (9, 13)), 0, 180, GOLD)


def draw_mallet(pen: Pen) -> None:
    pen.rectangle((7, 5, 8, 14), WOOD)
    pen.rectangle((4, 1, 11, 5), SLATE)


def draw_rune(colour: str, sun_y: int, pen: Pen) -> None:
    pen.rounded_rectangle((3, 3, 12, 12), 3, colour)
    pen.ellipse((6, sun_y, 9, sun_y + 3), PAPER)
    pen.line((4, 10, 11, 10), SLATE_DARK)


def draw_chest(is_open: bool, pen: Pen) -> None:
    pen.rectangle((1, 1 if is_open else 4, 14, 8), WOOD_DARK if is_open else WOOD_LIGHT)
    pen.rectangle((1, 8, 14, 14), WOOD)
    pen.line((1, 8, 14, 8), INK)
    pen.rectangle((7, 8, 8, 10), GOLD)


def draw_lever(tip: int, pen: Pen) -> None:
    pen.line((8, 12, tip, 4), WOOD, 2)
    pen.ellipse((tip - 1, 2, tip + 2, 5), RED)
    pen.rectangle((3, 11, 12, 14), STONE)


def draw_pouch(pen: Pen) -> None:
    pen.polygon((5, 3, 10, 3, 8, 7, 7, 7), WOOD_LIGHT)
    pen.ellipse((3, 6, 12, 13), WOOD_LIGHT)
    pen.line((6, 6, 9, 6), GOLD)


def draw_altar(pen: Pen) -> None:
    pen.rectangle((2, 8, 13, 14), STONE_DARK)
    pen.ellipse((1, 4, 14, 11), STONE_LIGHT)
    pen.ellipse((4, 6, 11, 9), STONE_DARK)


def draw_doormat(pen: Pen) -> None:
    pen.rectangle((1, 7, 14, 13), RED)
    pen.rectangle((3, 9, 12, 11), None, GOLD)


def draw_sign(pen: Pen) -> None:
    pen.rounded_rectangle((3, 2, 12, 14), 3, STONE)
    for y in (5, 8, 11):
        pen.line((5, y, 10, y), STONE_DARK)


def draw_spikes(pen: Pen) -> None:
    for x, y in ((4, 7), (11, 7), (4, 14), (11, 14)):
        pen.polygon((x - 2, y, x, y - 5, x + 2, y), STONE_LIGHT)


ICONS: dict[str, Callable[[Pen], None]] = {
    "coins": draw_coins, "bread": draw_bread, "letter": draw_letter, "turnip": draw_turnip,
    "stew": draw_stew, "ruin_key": draw_ruin_key, "sheaf": draw_sheaf, "charcoal": draw_charcoal,
    "ladle": draw_ladle, "mallet": draw_mallet, "dawn": partial(draw_rune, EMBER, 7),
    "noon": partial(draw_rune, GOLD, 4), "dusk": partial(draw_rune, WATER, 7),
    "chest": partial(draw_chest, False), "chest_open": partial(draw_chest, True),
    "lever": partial(draw_lever, 3), "lever_open": partial(draw_lever, 11), "pickup": draw_pouch,
    "slot": draw_altar, "hazard": draw_spikes, "door": draw_doormat, "sign": draw_sign,
}


def render_icon(draw: Callable[[Pen], None]) -> Image.Image:
    image, pen = create_image(16, 16)
    draw(pen)
    return add_outline(image)


def render_frame() -> Image.Image:
    image, pen = create_image(18, 18)
    pen.rounded_rectangle((0, 0, 17, 17), 2, WOOD_LIGHT, INK)
    pen.rectangle((2, 2, 15, 15), PAPER)
    pen.point([(x, y) for x in (2, 15) for y in (2, 15)], WOOD_LIGHT)
    return image
