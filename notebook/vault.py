"""A zip of Markdown files as Obsidian keeps them: read into notes, and written from pages."""

import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath as Path
from typing import IO, Any
from urllib.parse import unquote

import yaml

from campaigns import pictures
from campaigns.prose import LINK, name_key, picture_key
from campaigns.text import text_in
from notebook.models import MAX_PAGES, MAX_PICTURES, MAX_TEXT, MAX_TITLE, NOT_IN_NAMES, Page, picture_name
from rules.basics.errors import RuleError

MAX_UNPACKED = 200 * 2**20
MAX_FILES = 4 * MAX_PAGES
NOTES, PICTURES = (".md", ".markdown", ".txt"), (".png", ".jpg", ".jpeg", ".gif", ".webp")
_PROPERTIES = re.compile(r"\s*---[ \t]*\n(.{0,5000}?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
# Obsidian hides a comment from readers. One that is never closed runs to the end.
_COMMENT = re.compile(r"%%(.*?)(?:%%|\Z)", re.DOTALL)
_MARKDOWN_LINK = re.compile(r"(!?)\[([^\[\]\n]{0,300})\]\(<?([^()<>:\n]{1,300})>?\)")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]{0,40})")
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]|^\.|[. ]$')


@dataclass
class Note:
    path: Path
    title: str = ""
    text: str = ""
    referee_text: str = ""
    tags: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    secret: bool | None = None  # unless the file says
    players_write: bool = False
    pictures: dict[str, bytes] = field(default_factory=dict)


class Vault:
    """`notes` are ready to store, and `remarks` say what was left out."""

    def __init__(self, file: IO[bytes], tell: Callable[[float], None] = lambda share: None) -> None:
        self._tell = tell
        self.remarks: list[str] = []
        try:
            self._zip = zipfile.ZipFile(file)
            self._read()
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeDecodeError):
            raise RuleError("That is no zip file, or it is damaged or locked. Zip the folder of notes again.") from None

    def _read(self) -> None:
        listed = self._zip.infolist()
        if len(listed) > MAX_FILES or sum(each.file_size for each in listed) > MAX_UNPACKED:
            raise RuleError(f"A zip holds at most {MAX_FILES:,} files, and {MAX_UNPACKED >> 20} MB once unpacked.")
        self._files = dict(sorted(_wanted_files(listed), key=lambda each: (len(each[0].parts), each[0])))
        paths = [path for path in self._files if path.suffix.lower() in NOTES]
        if not 0 < len(paths) <= MAX_PAGES:
            raise RuleError(f"That zip has {len(paths):,} Markdown files, and a notebook takes 1 to {MAX_PAGES:,}.")
        self.notes = [self._note(path) for path in paths]
        _tell_apart(self.notes)
        self._titles = {note.path: note.title for note in self.notes}
        # A link may give any ending of a file's path. The file nearest the top has first claim.
        self._by_ending = {ending: path for path in reversed(self._files) for ending in _endings(path)}
        self._redrawn: dict[Path, bytes] = {}
        one_folder = len({path.parts[0] for path in paths}) == 1
        for number, note in enumerate(self.notes):
            self._tell(number / len(self.notes))
            note.tags += note.path.parts[1 if one_folder else 0 : -1]
            names: dict[Path, str] = {}
            note.text, note.referee_text = (self._linked(note, each, names) for each in (note.text, note.referee_text))
        unused = [path.name for path in self._files if path not in self._titles and path not in self._redrawn]
        if unused:
            more = f" and {len(unused) - 5:,} more" if len(unused) > 5 else ""
            self.remarks.append(f"Left out, as neither notes nor pictures in a note: {', '.join(unused[:5])}{more}.")

    def _note(self, path: Path) -> Note:
        if self._files[path].file_size > 5 * MAX_TEXT:
            raise RuleError(f"A page has at most {MAX_TEXT:,} characters, and {path} has more. Split it in two.")
        content = self._zip.read(self._files[path])
        text = text_in(content) if content.strip() else ""
        if text is None or "\0" in text:
            raise RuleError(f"{path} is not a text file.")
        stated, text = _properties(re.sub("\r\n?", "\n", text.lstrip("\ufeff")))
        note = Note(path, " ".join(_listed(stated.pop("title", ""), "\n")) or path.stem)
        note.tags = _listed(stated.pop("tags", "") or stated.pop("tag", ""), ",")
        note.aliases = [path.stem, *_listed(stated.pop("aliases", "") or stated.pop("alias", ""), ",")]
        if said := "".join(_listed(stated.pop("secret", ""), ",")):
            note.secret = said.lower() not in ("false", "no")
        note.players_write = stated.pop("players_write", "") == "true"
        note.title = " ".join(note.title.translate(NOT_IN_NAMES).split())[:MAX_TITLE].strip() or "Untitled"
        others = "".join(f"{name}: {', '.join(_listed(value, chr(10)))}\n" for name, value in stated.items() if value)
        comments = "\n\n".join(filter(None, map(str.strip, _COMMENT.findall(text))))
        text = _COMMENT.sub("", text).strip()
        note.tags += _TAG.findall(text)
        note.text, note.referee_text = (
            re.sub(r"%\\(?=[%\\])", "%", each).strip() for each in (f"{others}\n{text}", comments)
        )
        return note

    def _linked(self, note: Note, text: str, names: dict[Path, str]) -> str:
        """Links to files become links to titles. `names` are those of the note's pictures so far."""

        @cache
        def link(target: str, label: str, written: str) -> str:
            file, mark, heading = target.partition("#")
            wanted = name_key(re.sub(r"^(\.{0,2}/)+", "", file.strip()))
            path = self._by_ending.get(name_key(f"{note.path.parent}/{wanted}")) or self._by_ending.get(wanted)
            if path in self._titles:
                title = self._titles[path]
                if written.startswith(("[[", "![[")) and name_key(title) == name_key(target):
                    return written
                return f"[[{title}{mark}{heading}{f'|{label}' if label and label != title else ''}]]"
            if path and self._add_picture(note, path, names):
                return f"![[{names[path]}{f'|{label}' if label else ''}]]"
            return written

        text = LINK.sub(lambda found: link(found[2], found[3] or "", found[0]), text)
        return _MARKDOWN_LINK.sub(lambda found: link(unquote(found[3]), found[2], found[0]), text)

    def _add_picture(self, note: Note, path: Path, names: dict[Path, str]) -> bool:
        if path.suffix.lower() in PICTURES and path not in self._redrawn:
            try:
                with self._zip.open(self._files[path]) as file:
                    self._redrawn[path] = pictures.redrawn(file.read(pictures.MAX_BYTES + 1), pictures.PAGE_SIDE)
            except RuleError as error:
                self._redrawn[path] = b""
                self.remarks.append(f"{path.name} was left out. {error}")
        if self._redrawn.get(path) and path not in names:
            if len(names) >= MAX_PICTURES:
                raise RuleError(f"A page has at most {MAX_PICTURES} pictures, and {note.path} has more.")
            names[path] = picture_name(path.name, names.values())
            note.pictures[names[path]] = self._redrawn[path]
        return path in names


def _wanted_files(listed: Iterable[zipfile.ZipInfo]) -> Iterator[tuple[Path, zipfile.ZipInfo]]:
    for each in listed:
        name = each.filename
        with suppress(UnicodeError):  # macOS writes names in UTF-8 without saying so
            name = name.encode("cp437").decode()
        path = Path(unicodedata.normalize("NFC", name.replace("\\", "/")).lstrip("/"))
        if not each.is_dir() and not any(part.startswith((".", "__MACOSX")) for part in path.parts):
            yield path, each


def _endings(path: Path) -> Iterator[str]:
    for start in range(len(path.parts)):
        ending = name_key("/".join(path.parts[start:]))
        yield from (ending, ending.rpartition(".")[0]) if path.suffix.lower() in NOTES else (ending,)


def _properties(text: str) -> tuple[dict[str, Any], str]:
    """A block that is no YAML, or holds no names and values, is part of the text."""
    if found := _PROPERTIES.match(text):
        with suppress(yaml.YAMLError, RecursionError):
            stated = yaml.load(found[1], yaml.BaseLoader) or {}  # it makes only texts, lists and dicts
            if isinstance(stated, dict):
                return {name.lower(): value for name, value in stated.items()}, text[found.end() :]
    return {}, text


def _listed(value: Any, between: str) -> list[str]:
    if isinstance(value, dict):
        value = [f"{name} {each}" for name, each in value.items() if isinstance(each, str)]
    values = value.split(between) if isinstance(value, str) else value
    return [each.strip()[:1000] for each in values if isinstance(each, str) and each.strip()]


def _tell_apart(notes: Iterable[Note]) -> None:
    """Of two notes with one name, the later takes its folder's too."""
    taken = Counter[str]()
    for note in notes:
        name = note.title[:70]
        while tries := taken[name_key(note.title)]:
            taken[name_key(note.title)] += 1
            folder = note.path.parent.name.translate(NOT_IN_NAMES)[:20]
            note.title = f"{name} ({folder})" if folder and not note.title.endswith(")") else f"{name} ({tries + 1})"
        taken[name_key(note.title)] += 1


def write_vault(file: IO[bytes], pages: Iterable[tuple[Page, str, list[str], list[tuple[str, bytes]]]]) -> None:
    """Each page comes with its referee's part, its former names and its pictures."""
    files, attached = set[str](), set[str]()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as vault:
        for page, referee_text, aliases, own_pictures in pages:
            name = stem = _NOT_IN_FILE_NAMES.sub("-", page.title)
            while name.casefold() in files:
                name = f"{stem} {len(files)}" if name == stem else f"{name}-"
            files.add(name.casefold())
            renamed = {}
            for old, content in own_pictures:
                renamed[picture_key(old)] = picture_name(_NOT_IN_FILE_NAMES.sub("-", old), attached)
                attached.add(renamed[picture_key(old)])
                vault.writestr(f"Pictures/{renamed[picture_key(old)]}", content, zipfile.ZIP_STORED)
            titled = {} if name == page.title else {"title": page.title}
            lists = {"tags": page.tag_list, "aliases": [*titled.values(), *aliases]}
            stated = titled | {"secret": page.secret} | {key: values for key, values in lists.items() if values}
            head = yaml.safe_dump(stated | ({"players_write": True} if page.players_write else {}), allow_unicode=True)
            text, hidden = (_for_obsidian(each, renamed) for each in (page.text, referee_text))
            vault.writestr(f"{name}.md", f"---\n{head}---\n{text}\n" + (f"\n%%\n{hidden}\n%%\n" if hidden else ""))


def _for_obsidian(text: str, pictures_now: dict[str, str]) -> str:
    def link(found: re.Match[str]) -> str:
        name = pictures_now.get(picture_key(found[2])) if found[1] else None
        return found[0].replace(found[2], name, 1) if name else found[0]

    # Two per cent signs would open a comment.
    return re.sub(r"%(?=[%\\])", r"%\\", LINK.sub(link, text))
