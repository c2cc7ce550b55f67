"""The town's colours. Every image uses only these."""

from PIL import Image, ImageDraw

Pen = ImageDraw.ImageDraw

GRASS, GRASS_DARK, GRASS_LIGHT = "#6aa84f", "#5a9646", "#82bb5e"
LEAF, LEAF_DARK, LEAF_LIGHT = "#3f7d45", "#2b5a3a", "#5c9e50"
EARTH, EARTH_DARK = "#cfae78", "#b8965f"
STONE, STONE_DARK, STONE_LIGHT = "#a9a59c", "#858078", "#c2beb3"
SLATE, SLATE_DARK = "#6b6a78", "#43414f"
WOOD, WOOD_DARK, WOOD_LIGHT = "#96643a", "#5e3d28", "#bb8850"
WATER, WATER_DARK, WATER_LIGHT = "#4a8fcc", "#35669e", "#86bfe8"
ROOF, ROOF_DARK = "#b5533c", "#8c3c30"
PLASTER, GOLD, RED, EMBER = "#efe2c2", "#f2c94c", "#d2483f", "#ec8a3a"
PLUM, PLUM_DARK = "#9a5fae", "#6d4184"
PAPER, INK = "#faf2de", "#30242a"
FAIR, TAN, BROWN, UMBER = "#f6d2b0", "#e0ac7e", "#b57c52", "#8a5a3a"

# The client replaces these two with each player's own colour.
DYE, DYE_DARK = "#ff00ff", "#b400b4"


def create_image(width: int, height: int) -> tuple[Image.Image, Pen]:
    image = Image.new("RGBA", (width, height))
    return image, ImageDraw.Draw(image)


def add_outline(image: Image.Image) -> Image.Image:
    """Returns a copy of `image` with a one-pixel outline in INK."""
    result, _ = create_image(*image.size)
    for offset in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        result.paste(Image.new("RGBA", image.size, INK), offset, image)
    result.alpha_composite(image)
    return result
