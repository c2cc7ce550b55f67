"""Renders each character's sprite sheet and portrait from a list of features."""

from dataclasses import dataclass

from PIL import Image, ImageOps

from palette import (
    BROWN, DYE, DYE_DARK, EARTH, EMBER, FAIR, GOLD, GRASS_DARK, GRASS_LIGHT, INK, LEAF, LEAF_DARK,
    PAPER, PLASTER, PLUM, PLUM_DARK, RED, ROOF, ROOF_DARK, SLATE, SLATE_DARK, STONE_LIGHT, TAN,
    UMBER, WATER, WATER_DARK, WOOD, WOOD_DARK, WOOD_LIGHT, Pen, create_image, add_outline,
)

WIDTH, HEIGHT = 16, 24


@dataclass(frozen=True)
class Person:
    skin: str
    hair: str
    coat: str
    shade: str
    features: str = ""  # Such as "long_hair beard apron".
    hat: str = ""  # The colour of the hat, or "" for none.


@dataclass(frozen=True)
class Pose:
    step: int = 0  # Which foot is forward.
    y_offset: int = 0
    hand_offset: int = 0  # Pixels below the hip.


# Standing, a step with each foot, sitting, crouching, raising and striking.
POSES = [
    Pose(), Pose(step=1), Pose(step=-1), Pose(y_offset=2),
    Pose(y_offset=3, hand_offset=1), Pose(hand_offset=-7), Pose(y_offset=1, hand_offset=-2),
]

PEOPLE = {
    "wren": Person(TAN, WOOD, WATER, WATER_DARK, "long_hair cap satchel", WATER_DARK),
    "hazel": Person(BROWN, WOOD_DARK, EMBER, ROOF, "long_hair apron toque", PAPER),
    "osric": Person(FAIR, STONE_LIGHT, LEAF, LEAF_DARK, "beard brim", SLATE),
    "pip": Person(FAIR, EMBER, GOLD, WOOD_LIGHT, "child"),
    "maud": Person(TAN, STONE_LIGHT, PLUM, PLUM_DARK, "bun badge"),
    "fennel": Person(UMBER, INK, GRASS_LIGHT, GRASS_DARK, "apron cap", ROOF),
    "tansy": Person(FAIR, RED, LEAF, LEAF_DARK, "plaits child"),
    "dob": Person(TAN, WOOD, WOOD_LIGHT, WOOD, "brim", GOLD),
    "bryn": Person(BROWN, BROWN, SLATE, SLATE_DARK, "beard apron"),
    "odile": Person(UMBER, INK, RED, ROOF_DARK, "bun apron"),
    "nettle": Person(FAIR, GOLD, WATER, WATER_DARK, "plaits brim", EARTH),
    "tobin": Person(TAN, INK, PLASTER, EARTH, "cap", SLATE),
    "bogle": Person(STONE_LIGHT, PLUM_DARK, PLUM_DARK, INK, "child ears"),
    "player1": Person(FAIR, WOOD_DARK, DYE, DYE_DARK),
    "player2": Person(UMBER, INK, DYE, DYE_DARK, "bun"),
    "player3": Person(TAN, GOLD, DYE, DYE_DARK, "long_hair"),
    "player4": Person(BROWN, INK, DYE, DYE_DARK, "cap", DYE_DARK),
    "player5": Person(FAIR, EMBER, DYE, DYE_DARK, "plaits satchel"),
    "player6": Person(TAN, WOOD, DYE, DYE_DARK, "beard"),
    "player7": Person(UMBER, STONE_LIGHT, DYE, DYE_DARK, "satchel"),
    "player8": Person(BROWN, WOOD_DARK, DYE, DYE_DARK, "long_hair brim", DYE),
}


def draw_legs(pen: Pen, pose: Pose, is_side: bool) -> None:
    for left, lead in ((5, pose.step), (9, -pose.step)):
        x = 7 + 2 * lead if is_side else left
        foot = 22 if is_side or lead >= 0 else 21
        pen.rectangle((x, 19, x + 1, foot), SLATE_DARK)
        pen.line((x, foot, x + (2 if is_side else 1), foot), WOOD_DARK)


def draw_torso(pen: Pen, person: Person, pose: Pose, view: str, top: int) -> None:
    left, right = (5, 10) if view == "side" else (4, 11)
    hem = min(19 + pose.y_offset, 21)
    pen.rectangle((left, top, right, hem), person.coat)
    pen.line((left, hem, right, hem), person.shade)
    if "apron" in person.features and view != "back":
        first, last = (9, 10) if view == "side" else (6, 9)
        pen.rectangle((first, top + 2, last, hem), PAPER)
    if "satchel" in person.features:
        pen.line((left, top, right, hem - 1), WOOD_DARK)
    if "badge" in person.features and view == "front":
        pen.point((9, top + 2), GOLD)

    for x, swing in ((7, -pose.step),) if view == "side" else ((3, -pose.step), (12, pose.step)):
        hand_x = x + 2 * swing + (4 if pose.hand_offset < 0 else 0) if view == "side" else x
        hand_y = top + 4 + pose.hand_offset + (0 if view == "side" else swing)
        pen.line((x, top + 1, hand_x, hand_y), person.shade, 2 if view == "side" else 1)
        pen.point((hand_x, hand_y), person.skin)


def draw_hat(pen: Pen, person: Person, top: int, unit: int) -> None:
    """`top` is the y of the top of the head. `unit` is the scale, which is 2 in a portrait."""
    def fill_block(left: int, up: int, right: int, down: int) -> None:
        box = (left * unit, top + up * unit, (right + 1) * unit - 1, top + (down + 1) * unit - 1)
        pen.rectangle(box, person.hat)

    if "toque" in person.features:
        fill_block(5, -1, 10, 1)
        fill_block(4, -3, 11, -1)
    elif person.hat:
        fill_block(4, -1, 11, 1)
    if "brim" in person.features:
        fill_block(1, 1, 14, 1)
    if "cap" in person.features:
        fill_block(3, 1, 12, 1)


def draw_head(pen: Pen, person: Person, view: str, top: int) -> None:
    pen.rounded_rectangle((4, top, 11, top + 7), 1, person.hair)
    if "long_hair" in person.features:
        pen.rectangle((3, top + 2, 6 if view == "side" else 12, top + 8), person.hair)
    if "plaits" in person.features:
        for x in (3,) if view == "side" else (3, 12):
            pen.line((x, top + 3, x, top + 9), person.hair)
    if "bun" in person.features:
        pen.rectangle((6, top - 2, 9, top), person.hair)
    if "ears" in person.features:
        pen.polygon((1, top + 2, 14, top + 2, 11, top + 5, 4, top + 5), person.skin)

    if view != "back":
        left = 7 if view == "side" else 4
        pen.rectangle((left, top + 3, 11, top + 7), person.skin)
        if "beard" in person.features:
            colour = person.hair if person.hair != person.skin else INK
            pen.rectangle((left, top + 7, 11, top + 8), colour)
        for x in (10,) if view == "side" else (6, 9):
            pen.line((x, top + 4, x, top + 5), RED if "ears" in person.features else INK)
    draw_hat(pen, person, top, 1)


def render_sprite(person: Person, pose: Pose, view: str) -> Image.Image:
    body, pen = create_image(WIDTH, HEIGHT)
    shoulders = (15 if "child" in person.features else 13) + pose.y_offset
    draw_legs(pen, pose, view == "side")
    draw_torso(pen, person, pose, view, shoulders)
    draw_head(pen, person, view, shoulders - 8)

    cell, pen = create_image(WIDTH, HEIGHT)
    pen.ellipse((2, 20, 13, 23), INK + "40")
    cell.alpha_composite(add_outline(body))
    return cell


def render_sheet(person: Person) -> Image.Image:
    """Returns a sheet with rows for east, south, west and north, and a column for each pose."""
    image, _ = create_image(WIDTH * len(POSES), HEIGHT * 4)
    for column, pose in enumerate(POSES):
        east = render_sprite(person, pose, "side")
        views = (east, render_sprite(person, pose, "front"), ImageOps.mirror(east),
                 render_sprite(person, pose, "back"))
        for row, view in enumerate(views):
            image.paste(view, (column * WIDTH, row * HEIGHT))
    return image


def render_portrait(person: Person) -> Image.Image:
    bust, pen = create_image(32, 32)
    if "long_hair" in person.features:
        pen.rounded_rectangle((5, 9, 26, 27), 4, person.hair)
    pen.rounded_rectangle((4, 25, 27, 36), 5, person.coat)
    if "apron" in person.features:
        pen.rectangle((11, 28, 20, 31), PAPER)
    if "bun" in person.features:
        pen.rounded_rectangle((12, 2, 19, 8), 1, person.hair)
    if "plaits" in person.features:
        for x in (4, 25):
            pen.rounded_rectangle((x, 13, x + 2, 27), 1, person.hair)

    pen.rounded_rectangle((7, 6, 24, 22), 5, person.hair)
    pen.rounded_rectangle((8, 12, 23, 25), 4, person.skin)
    pen.polygon((8, 11, 17, 11, 8, 15), person.hair)
    if "beard" in person.features:
        colour = person.hair if person.hair != person.skin else INK
        pen.rounded_rectangle((8, 21, 23, 28), 3, colour)
    for x in (11, 19):
        pen.rectangle((x, 16, x + 1, 18), INK)
        pen.point((x, 16), PAPER)
    pen.line((14, 22, 15, 23, 16, 23, 17, 22), ROOF_DARK)
    draw_hat(pen, person, 7, 2)

    image, pen = create_image(32, 32)
    pen.rounded_rectangle((0, 0, 31, 31), 2, EARTH)
    image.alpha_composite(add_outline(bust))
    return image
