#!/usr/bin/env python3
"""Draws all of the town's images. An artist can simply replace any of them."""

from pathlib import Path

import icons
import people
import tiles


def main() -> None:
    images = {"tiles": tiles.render_tileset(), "frame": icons.render_frame()}
    for name, person in people.PEOPLE.items():
        images[f"figures/{name}"] = people.render_sheet(person)
        if name != "bogle":
            images[f"portraits/{name}"] = people.render_portrait(person)
    for name, draw in icons.ICONS.items():
        images[f"icons/{name}"] = icons.render_icon(draw)

    for name, image in images.items():
        file = Path(__file__).parent.parent / f"{name}.png"
        file.parent.mkdir(exist_ok=True)
        image.save(file, optimize=True)


if __name__ == "__main__":
    main()
