import zlib

import cv2
import numpy as np
import pytest

from companion.devices.pictures import decode_picture, load_picture
from companion.devices.video import VideoFile
from companion.errors import BadInput

SMALL = np.full((48, 64, 3), 100, np.uint8)


def png_claiming(width, height):
    data = bytearray(cv2.imencode(".png", SMALL)[1])
    data[16:24] = width.to_bytes(4) + height.to_bytes(4)
    data[29:33] = zlib.crc32(data[12:29]).to_bytes(4)
    return bytes(data)


@pytest.mark.parametrize("ending", [".jpg", ".png", ".webp", ".tiff", ".bmp"])
def test_the_usual_formats_are_read(ending):
    assert np.allclose(decode_picture(cv2.imencode(ending, SMALL)[1].tobytes(), "it"), SMALL, atol=2)


@pytest.mark.parametrize("size", [(32_000, 32_000), (10_000, 10_000), (9000, 8000), (40_000, 100)])
def test_a_vast_picture_is_refused_by_its_header(size):
    with pytest.raises(BadInput, match=r"too large.*65 megapixels"):
        decode_picture(png_claiming(*size), "it")


@pytest.mark.parametrize("opener", [load_picture, VideoFile])
def test_a_heic_photo_is_refused_with_the_way_to_convert_it(tmp_path, opener):
    (tmp_path / "board.jpg").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(100))
    with pytest.raises(BadInput, match="HEIC photo: export it as JPEG"):
        opener(tmp_path / "board.jpg")
