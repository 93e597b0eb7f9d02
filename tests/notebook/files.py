import zipfile
from io import BytesIO

from PIL import Image

from campaigns.pictures import PAGE_SIDE, redrawn


def drawn(size=(40, 30), kind="PNG", colour="red", **options):
    Image.new("RGB", size, colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def stored_picture(colour="red"):
    return redrawn(drawn(colour=colour), PAGE_SIDE)


def zipped(files):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED) as vault:
        for name, content in files.items():
            vault.writestr(name, content)
    return file.getvalue()
