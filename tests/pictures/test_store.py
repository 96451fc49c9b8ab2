import io
import sys

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from skirmish.pictures import store
from skirmish.rules import limits
from skirmish.rules.engine.refusals import Refusal
from tests.formats.maps.files import picture


def decoded(data):
    return Image.open(io.BytesIO(store.re_encode(data).webp))


def saved(image, kind):
    image.save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_only_the_pixels_survive(kind):
    exif = Image.Exif()
    exif[0x010E] = "the GM's home address"
    encoded = store.re_encode(picture(kind=kind, exif=exif) + b"<script>")
    assert (encoded.width, encoded.height, encoded.webp[8:12]) == (80, 60, b"WEBP")
    assert b"address" not in encoded.webp
    assert b"script" not in encoded.webp


@pytest.mark.parametrize("kind", ["GIF", "BMP", "TIFF", "AVIF"])
def test_other_formats_open(kind):
    opened = decoded(saved(Image.new("RGB", (40, 30), "red"), kind))
    assert opened.size == (40, 30)
    assert opened.getpixel((8, 8)) == pytest.approx((255, 0, 0), abs=4)


def test_a_png_with_much_compressed_text_opens():
    text = PngInfo()
    text.add_text("document", "wall " * 1_000_000, zip=True)
    assert decoded(picture(kind="PNG", pnginfo=text)).size == (80, 60)


def test_a_photograph_is_turned_the_way_it_was_held():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert decoded(picture(kind="JPEG", exif=exif)).size == (60, 80)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "seen"),
    [
        ("I;16", 32768, "PNG", (128, 128, 128, 255)),
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0, 255)),
        ("LA", (200, 100), "PNG", (200, 200, 200, 100)),
    ],
)
def test_unusual_colour_modes_keep_their_look(mode, colour, kind, seen):
    pixel = decoded(saved(Image.new(mode, (16, 16), colour), kind)).convert("RGBA").getpixel((8, 8))
    assert pixel == pytest.approx(seen, abs=4)


def test_a_large_picture_is_scaled_down():
    assert decoded(picture((2 * store.LONGEST_SIDE, 100))).size == (store.LONGEST_SIDE, 50)


def test_too_many_pixels_are_refused_with_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "PICTURE_PIXELS", 2_000_000)
    with pytest.raises(Refusal, match="limit of 2 megapixels"):
        store.re_encode(picture((2000, 1001)))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is sure to enforce the cap")
def test_a_picture_that_needs_too_much_memory_is_refused(monkeypatch):
    monkeypatch.setattr(store, "MEMORY_BYTES", 200 * 2**20)
    with pytest.raises(Refusal, match="more memory"):
        store.re_encode(saved(Image.new("1", (9000, 9000)), "PNG"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (picture()[:70], "damaged or cut short"),
        (picture(kind="WEBP")[:40], "damaged or cut short"),
        (picture(kind="AVIF")[:300], "damaged or cut short"),
        (b"<svg onload='alert(1)'/>", "SVG drawing"),
    ],
    ids=["png", "webp", "avif", "svg"],
)
def test_a_bad_picture_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        store.re_encode(data)
