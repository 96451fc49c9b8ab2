"""Re-encodes the picture on standard input as WebP on standard output. `pictures.py` runs it in a process of its own.

Its arguments are the most pixels it may decode, the longest side it may write, and the most memory it may use.
"""

import io
import sys
from contextlib import suppress
from enum import IntEnum

from PIL import Image, ImageOps


class Exit(IntEnum):
    DAMAGED = 3
    TOO_MANY_PIXELS = 4
    OUT_OF_MEMORY = 5


def cap_memory(size: int) -> None:
    """Windows has no such limit and macOS may refuse it. There the limit on pixels has to do."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


def re_encoded(data: bytes, most_pixels: int, longest_side: int) -> bytes:
    """Only the pixels survive: no metadata, and nothing hidden after them."""
    Image.MAX_IMAGE_PIXELS = None
    picture: Image.Image = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP"))
    if picture.width * picture.height > most_pixels:
        sys.exit(Exit.TOO_MANY_PIXELS)
    if picture.mode.startswith("I"):
        picture = picture.point(lambda grey: grey / 256)  # Sixteen bits, which `convert` would clip to white.
    if picture.mode != (mode := "RGBA" if picture.has_transparency_data else "RGB"):
        picture = picture.convert(mode)
    picture.thumbnail((longest_side, longest_side))
    ImageOps.exif_transpose(picture, in_place=True)
    picture.save(written := io.BytesIO(), "WEBP", quality=88, method=2)
    return written.getvalue()


def main() -> None:
    most_pixels, longest_side, memory = map(int, sys.argv[1:])
    cap_memory(memory)
    try:
        sys.stdout.buffer.write(re_encoded(sys.stdin.buffer.read(), most_pixels, longest_side))
    except MemoryError:
        sys.exit(Exit.OUT_OF_MEMORY)
    except (OSError, ValueError, SyntaxError):
        sys.exit(Exit.DAMAGED)


if __name__ == "__main__":
    main()
