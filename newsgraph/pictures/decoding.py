"""Decode a picture, unless it is broken or too large."""

import io
import warnings

from PIL import Image, ImageOps, UnidentifiedImageError

from newsgraph.core.errors import BadInput
from newsgraph.core.records import MAX_PICTURE_BYTES

MAX_PIXELS = 50_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP", "TIFF")  # of which none is read by another program
_SIDE = 768  # pixels, more than a model looks at


def decoded(content: bytes) -> Image.Image:
    """Upright, in colour, and on white where it is transparent."""
    too_large = BadInput(
        f"a picture may have {MAX_PICTURE_BYTES // 10**6} MB and {MAX_PIXELS // 10**6} million pixels at most"
    )
    if len(content) > MAX_PICTURE_BYTES:
        raise too_large
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content), formats=_FORMATS) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            picture.thumbnail((_SIDE, _SIDE))
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise BadInput(f"it is no picture in one of these formats: {', '.join(_FORMATS)}") from None
    except (OSError, ValueError, SyntaxError, EOFError) as cause:
        raise BadInput(f"the picture is broken: {cause}") from None
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
