from io import BytesIO

from PIL import Image


def picture(kind="PNG", size=(400, 300), color="teal", **options):
    content = BytesIO()
    Image.new("RGB", size, color).save(content, kind, **options)
    return content.getvalue()
