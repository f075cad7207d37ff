"""Turns a picture into a block of a request."""

from base64 import b64encode
from io import BytesIO

from yat.errors import YatError
from yat.model.request import Json

FIGURE_PIXELS, PHOTO_PIXELS = 768, 1280  # on the longer side; a picture is paid for by its area


def image_block(content: bytes, longest: int) -> Json:
    """Upright and on white. It is encoded anew, which leaves behind where and when a photo was taken."""
    from PIL import Image, ImageOps  # a lesson opens without it

    try:
        with Image.open(BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")) as image:
            image.thumbnail((longest, longest))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise YatError("That picture has too many pixels. Save a smaller copy.") from None
    except (OSError, ValueError, SyntaxError):
        raise YatError("That is no picture that yat can read. Save it as JPEG or PNG.") from None
    paper = Image.new("RGBA", upright.size, "white")
    paper.alpha_composite(upright)
    paper.convert("RGB").save(encoded := BytesIO(), "JPEG", quality=85)
    source = {"type": "base64", "media_type": "image/jpeg", "data": b64encode(encoded.getvalue()).decode()}
    return {"type": "image", "source": source}
