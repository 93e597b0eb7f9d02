"""Reads an answer as a browser or a spreadsheet would: for its forms, and for text that has stopped being text."""

import csv
import io
import re
from html.parser import HTMLParser
from urllib.parse import urljoin

# A formula, both quotes, markup, a mention, a header break and format strings, within the shortest free text field.
HOSTILE = "=1\" x-evil=\"' x-evil='<x-evil>@everyone\r\nX-Evil: {0}%s\\"
AS_TEXT = "&lt;x-evil&gt;"
# For fields that will not take a 1.
GUESSES = {"throw": "7", "dice": "1d6"}


class Form:
    def __init__(self, method, address):
        self.method, self.address, self.values, self.buttons = method, address, {}, []


class Page(HTMLParser):
    """Its forms are filled in as a hurried user would: as they stand, with something in whatever is required."""

    def __init__(self, text, address="", hurried=True):
        super().__init__()
        self.hurried = hurried
        self.address, self.forms, self.injected = address, [], False
        self._select = self._textarea = None
        self.feed(text)

    def handle_starttag(self, tag, pairs):
        given = dict(pairs)
        self.injected |= tag == "x-evil" or "x-evil" in given
        if tag == "form":
            self.forms.append(Form(given.get("method", "get").upper(), urljoin(self.address, given.get("action", ""))))
        if not self.forms or "disabled" in given:
            return
        form, name, value, kind = self.forms[-1], given.get("name"), given.get("value") or "", given.get("type")
        if tag == "option" and self._select and ("selected" in given or self._select not in form.values):
            if value or not self._required:
                form.values[self._select] = value
        elif not name or kind == "file" or name == "csrfmiddlewaretoken":
            return
        elif tag == "select":
            self._select, self._required = name, "required" in given
        elif tag == "button" or kind == "submit":
            form.buttons.append((name, value))
        elif kind == "checkbox" and value and not self.hurried:
            form.values.setdefault(name, []).extend([value] if "checked" in given else [])
        elif kind in ("checkbox", "radio"):
            if "checked" in given or (value and name not in form.values):
                form.values[name] = value or "on"
        elif tag in ("input", "textarea"):
            example = re.fullmatch(r"(?:like )?(\d.*)", given.get("placeholder") or "")
            needed = self.hurried and ("required" in given or name in GUESSES)
            form.values[name] = value or (GUESSES.get(name) or (example[1] if example else "1") if needed else "")
            self._textarea = name if tag == "textarea" else None

    def handle_data(self, text):
        if self._textarea and text.strip():
            self.forms[-1].values[self._textarea] = text.removeprefix("\n")

    def handle_endtag(self, tag):
        self._textarea = None
        if tag == "select":
            self._select = None


def body_of(response):
    if not hasattr(response, "body"):
        content = b"".join(response) if response.streaming else response.content
        response.body = "" if re.search("webp|zip|octet", response.get("Content-Type", "")) else content.decode()
    return response.body


def harm_in(response):
    """What is wrong with an answer, if anything."""
    if response.status_code >= 500:
        return f"{response.status_code} {response.exc_info[1]!r:.200}" if response.exc_info else response.status_code
    if any(
        re.search(r"[\r\n\0]", value)
        for value in (*response.headers.values(), *response.cookies.output(sep="").split())
    ):
        return "a broken header"
    text, kind = body_of(response), response.get("Content-Type", "")
    if "html" in kind and re.search(r"[\"'<] ?x-evil", text) and Page(text).injected:
        return "markup got through"
    if "html" in kind and "&amp;lt;x-evil" in text:
        return "text was escaped twice"
    if "csv" in kind:
        cells = (cell for row in csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")) for cell in row)
        if any(re.match(r"\s*[=@]|[-+]\D", cell) for cell in cells):
            return "a formula got through"
    return None
