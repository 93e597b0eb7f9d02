"""Files that the browser saves."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from tempfile import TemporaryFile
from typing import IO

from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

# Text that a spreadsheet would run, and text that already starts with the apostrophe that prevents it.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


def as_text_cell(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def from_text_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def attachment(name: str, extension: str) -> str:
    """A Content-Disposition header for a file named after a user's text."""
    filename = f"{slugify(name, allow_unicode=True) or 'whetstone'}.{extension}"
    return content_disposition_header(True, filename) or "attachment"


def csv_download(name: str, rows: Iterable[Sequence[object]]) -> HttpResponse:
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = attachment(name, "csv")
    response.write("\ufeff")  # Excel reads UTF-8 only after this mark
    csv.writer(response).writerows([as_text_cell(cell) for cell in row] for row in rows)
    return response


def file_download(
    name: str, write: Callable[[IO[bytes]], object], extension: str = "json", kind: str = "application/json"
) -> FileResponse:
    """Written out first, so that a slow download holds no database connection."""
    file = TemporaryFile()  # noqa: SIM115 - the response closes it
    write(file)
    file.seek(0)
    response = FileResponse(file, content_type=kind)
    response.block_size = 2**18
    response["Content-Disposition"] = attachment(name, extension)
    return response
