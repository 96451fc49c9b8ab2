"""Re-encodes the picture on standard input as WebP on standard output. `store.py` runs it in a process of its own.

Its arguments are the most pixels it may decode, the longest side it may write, the most memory it may use, and 1 to
crop the picture round.
"""

import io
import sys
from enum import IntEnum

from PIL import Image, ImageChops, ImageDraw, ImageOps, PngImagePlugin

from skirmish.formats.isolation import cap_memory

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
# Some editors keep their whole document in a PNG's text, which Pillow unpacks and by default limits to 1 MB.
MAX_TEXT_BYTES = 256 * 1024**2
# In a tall picture, the face is nearer the top.
FACE_AT = 0.5, 0.2


class Exit(IntEnum):
    DAMAGED = 3
    TOO_MANY_PIXELS = 4
    OUT_OF_MEMORY = 5


def re_encoded(data: bytes, max_pixels: int, longest_side: int, *, is_round: bool = False) -> bytes:
    """The pixels of the first frame as WebP: no metadata, and nothing hidden after them."""
    Image.MAX_IMAGE_PIXELS = None
    PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY = MAX_TEXT_BYTES
    picture: Image.Image = Image.open(io.BytesIO(data), formats=FORMATS)
    if picture.width * picture.height > max_pixels:
        sys.exit(Exit.TOO_MANY_PIXELS)
    if picture.mode.startswith("I"):
        # Sixteen bits, which converting to RGB would clip to white. `point` cannot read big-endian ones as they are.
        picture = picture.convert("I").point(lambda grey: grey / 256)
    if picture.mode != (mode := "RGBA" if picture.has_transparency_data else "RGB"):
        picture = picture.convert(mode)
    if not is_round:
        picture.thumbnail((longest_side, longest_side))
    ImageOps.exif_transpose(picture, in_place=True)
    if is_round:
        picture = _cropped_round(picture, longest_side)
    picture.save(written := io.BytesIO(), "WEBP", quality=88, method=2)
    return written.getvalue()


def _cropped_round(picture: Image.Image, side: int) -> Image.Image:
    """The corners are made transparent here, so that no page or printout has to clip them."""
    square = ImageOps.fit(picture, (side, side), centering=FACE_AT).convert("RGBA")
    disc = Image.new("L", (4 * side, 4 * side))
    ImageDraw.Draw(disc).ellipse((0, 0, *disc.size), fill=255)
    square.putalpha(ImageChops.darker(square.getchannel("A"), disc.reduce(4)))
    return square


def main() -> None:
    max_pixels, longest_side, memory, is_round = map(int, sys.argv[1:])
    cap_memory(memory)
    try:
        sys.stdout.buffer.write(re_encoded(sys.stdin.buffer.read(), max_pixels, longest_side, is_round=bool(is_round)))
    except MemoryError:
        sys.exit(Exit.OUT_OF_MEMORY)
    except (OSError, ValueError, SyntaxError) as error:
        sys.exit(Exit.OUT_OF_MEMORY if "MAX_TEXT" in str(error) else Exit.DAMAGED)


if __name__ == "__main__":
    main()
