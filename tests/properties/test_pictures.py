"""However a picture is damaged, it becomes a sound WebP file or is refused."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from skirmish.pictures import store, worker
from skirmish.rules.engine.refusals import Refusal
from tests.properties.damage import with_other_bytes
from tests.properties.effort import tried
from tests.properties.fitness import assert_clear

MODES = {
    "PNG": ("1", "L", "LA", "P", "RGB", "RGBA", "I;16"),
    "JPEG": ("L", "RGB", "CMYK"),
    "WEBP": ("RGB", "RGBA"),
    "GIF": ("L", "P"),
    "BMP": ("1", "L", "P", "RGB"),
    "TIFF": ("1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "I;16", "I;16B", "I", "F"),
    "AVIF": ("RGB", "RGBA"),
}
LONGEST_SIDE = 32


@st.composite
def pictures(draw, kind):
    size = draw(st.tuples(st.integers(1, 80), st.integers(1, 80)))
    Image.new(draw(st.sampled_from(MODES[kind])), size).save(file := io.BytesIO(), kind)
    return file.getvalue(), size


@pytest.mark.parametrize("kind", worker.FORMATS)
@tried(40)
@given(data=st.data())
def test_a_sound_picture_of_any_mode_and_shape_is_only_scaled_down(kind, data):
    file, size = data.draw(pictures(kind))
    with Image.open(io.BytesIO(worker.re_encoded(file, 10**6, LONGEST_SIDE))) as written:
        assert (written.format, max(written.size)) == ("WEBP", min(max(size), LONGEST_SIDE))


@pytest.mark.parametrize("kind", worker.FORMATS)
@tried(6)
@given(data=st.data())
def test_a_damaged_picture_is_read_or_refused_as_damaged(kind, data):
    """Each example starts a process, so there are few."""
    file, _size = data.draw(pictures(kind))
    try:
        encoded = store.re_encode(data.draw(with_other_bytes(file)))
    except Refusal as refusal:
        assert_clear(refusal)
        assert "memory" not in str(refusal)  # noqa: PT017 - either outcome is right
    else:
        with Image.open(io.BytesIO(encoded.webp)) as written:
            written.load()
            assert (written.format, written.size) == ("WEBP", (encoded.width, encoded.height))
