"""Turns a file's plain values into a model's, and refuses any that one of the two databases could not hold."""

import base64
import json
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.backends.base.operations import BaseDatabaseOperations

from campaigns.pictures import is_stored_picture
from rules.basics.errors import RuleError
from whetstone.archive.shapes import SHAPES, check_shape

Field = models.Field[Any, Any]
Row = list[Any]

# A null character or half of a surrogate pair, as itself or as JSON writes it.
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")
_ESCAPED_NULL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")
_NAMES = {int: "a whole number", bool: "true or false", str: "text", list: "a list", dict: "an object"}


def to_json(value: Any) -> str:
    """Dates, decimals and UUIDs become text, and pictures Base64."""
    return _ENCODER.encode(value)


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True, default=_as_text)


def read_rows(where: str, fields: Sequence[Field], columns: Any, rows: Any, *, validate: bool) -> list[Row]:
    """Checked rows in the order of `fields`. A column that the file lacks takes its default.

    Each row of `rows` is replaced where it stands, so that a large file is not held twice.
    """
    if not isinstance(columns, list) or not isinstance(rows, list):
        raise RuleError(f"In {where}, “columns” and “rows” must be lists.")
    for field in fields:
        if field.name not in columns and not (field.has_default() or field.blank or field.null):
            raise RuleError(f"In {where}, the column “{field.name}” is missing.")
    readers = [(columns.index(f.name) if f.name in columns else None, _reader(f, validate), f) for f in fields]
    for number, row in enumerate(rows):
        if not isinstance(row, list) or len(row) != len(columns):
            raise RuleError(f"In {where}, row {number + 1:,} does not have {len(columns)} values, one for each column.")
        values = []
        for index, read, field in readers:
            try:
                values.append(field.get_default() if index is None else read(row[index]))
            except ValidationError as error:
                cause = " ".join(error.messages)[:300]
                raise RuleError(f"In {where}, row {number + 1:,}, column “{field.name}”: {cause}") from None
        rows[number] = values
    return rows


def _reader(field: Field, validate: bool) -> Callable[[Any], Any]:
    stored: Field = field.target_field if isinstance(field, models.ForeignKey) else field
    allowed, shape = {value for value, _ in field.flatchoices}, SHAPES.get((field.model, field.name))

    def read(value: Any) -> Any:
        if value is None:
            if not field.null:
                raise ValidationError("a value is needed.")
            return None
        value = _storable(stored, value)
        if validate and (value != "" or (allowed and not field.blank)):
            if allowed and value not in allowed:
                raise ValidationError(f"“{str(value)[:40]}” is none of {', '.join(sorted(map(str, allowed)))}.")
            for validator in field.validators:
                validator(value)
        # A site may hold a value that its form would now refuse, but no page can show a misshapen one.
        if shape and (validate or isinstance(field, models.JSONField)):
            check_shape(shape, to_json(value))
        return value

    # Most columns repeat a few values, which then are checked once and share their memory.
    remembered = lru_cache(maxsize=4096, typed=True)(read)
    return lambda value: (
        read(value)
        if isinstance(value, list | dict) or (type(value) is str and len(value) > 1000)
        else remembered(value)
    )


def _storable(field: Field, value: Any) -> Any:
    if isinstance(field, models.JSONField):
        if field.default in (list, dict):
            _require(value, field.default)
        text = to_json(value)
        if _UNSTORABLE.search(text) or ("\\u0000" in text and _ESCAPED_NULL.search(text)):
            raise ValidationError("it holds a null or broken character.")
    elif isinstance(field, models.BinaryField):
        _require(value, str)
        with suppress(ValueError):
            if is_stored_picture(picture := base64.b64decode(value)):
                return picture
        raise ValidationError("it is no picture as Whetstone stores them.")
    elif isinstance(field, models.BooleanField):
        _require(value, bool)
    elif isinstance(field, models.IntegerField):
        _require(value, int)
        low, high = BaseDatabaseOperations.integer_field_ranges[field.get_internal_type()]
        if not low <= value <= high:
            raise ValidationError(f"it is outside {low:,} to {high:,}.")
    elif isinstance(field, models.FloatField):
        if type(value) not in (int, float) or not -math.inf < value < 1e300:
            raise ValidationError("it must be a number.")
    else:
        _require(value, str)
        if _UNSTORABLE.search(value):
            raise ValidationError("it holds a null or broken character.")
        if isinstance(field, models.CharField) and field.max_length and len(value) > field.max_length:
            raise ValidationError(f"it is longer than {field.max_length} characters.")
        return field.to_python(value)
    return value


def _require(value: Any, kind: type) -> None:
    if type(value) is not kind:
        raise ValidationError(f"it must be {_NAMES[kind]}, not {json.dumps(value)[:40]}.")
