"""Cuts a stored picture into squares, without loss. `squares.py` runs it in a process of its own.

Its arguments are a square's side, how far it overlaps the next, and the most memory it may use. Its standard input is a
JSON list of two paths: the picture, and the ZIP file to write.
"""

import io
import json
import sys
from itertools import product
from zipfile import ZipFile

from PIL import Image

from skirmish.formats.isolation import cap_memory


def name_of(left: int, top: int) -> str:
    return f"{left}-{top}.webp"


def main() -> None:
    side, overlap, memory = map(int, sys.argv[1:])
    cap_memory(memory)
    source, target = json.load(sys.stdin)
    with Image.open(source, formats=["WEBP"]) as picture, ZipFile(target, "w") as archive:
        for left, top in product(range(0, picture.width, side), range(0, picture.height, side)):
            right, bottom = min(left + side + overlap, picture.width), min(top + side + overlap, picture.height)
            square = picture.crop((left, top, right, bottom))
            # Unless `exact`, the colours of transparent pixels are guessed from neighbours that may be unexplored.
            square.save(written := io.BytesIO(), "WEBP", lossless=True, exact=True, quality=0, method=0)
            archive.writestr(name_of(left, top), written.getvalue())


if __name__ == "__main__":
    main()
