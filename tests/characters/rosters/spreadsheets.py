"""Spreadsheets made from rows, with `stray` text in the far-off cell BZ1048576."""

import io
import zipfile
from xml.sax.saxutils import escape

from openpyxl import Workbook

_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def xlsx(rows, stray=""):
    book = Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet("Party")
    for row in rows:
        sheet.append([int(cell) if str(cell).isdigit() else cell for cell in row])
        for cell in sheet[sheet.max_row]:
            if str(cell.value).endswith("%"):
                cell.value, cell.number_format = int(cell.value[:-1]) / 100, "0.00%"
    if stray:
        sheet["BZ1048576"] = stray
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def ods(rows, stray=""):
    def cell(text):
        number = f' office:value-type="float" office:value="{text}"' if text.isdigit() else ""
        if text.endswith("%"):
            number, text = f' office:value-type="percentage" office:value="{int(text[:-1]) / 100}"', f"{text[:-1]}.00%"
        return f"<table:table-cell{number}><text:p>{escape(text)}</text:p></table:table-cell>"

    def gap(columns):
        return f'<table:table-cell table:number-columns-repeated="{columns}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}{gap(16_000)}</table:table-row>" for row in rows)
    body += f'<table:table-row table:number-rows-repeated="{1_048_575 - len(rows)}">{gap(16_384)}</table:table-row>'
    body += f"<table:table-row>{gap(77)}{cell(stray)}</table:table-row>"
    table = f'<office:spreadsheet><table:table table:name="Party">{body}</table:table></office:spreadsheet>'
    return zipped(
        "content.xml",
        f"<office:document-content {_NAMESPACES}><office:body>{table}</office:body></office:document-content>",
    )


def zipped(name, text):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return content.getvalue()
