"""The whole site as gzipped lines of JSON: a header, then batches of rows, then a count. Neither end holds it all."""

import gzip
import json
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import IntegrityError, connection, models, transaction

from campaigns.bulk import insert_rows
from campaigns.models import Campaign, Installation, Press, User
from campaigns.services.installation import open_installation
from campaigns.services.locking import renew_all_rules
from campaigns.snapshot import snapshot
from characters.models import Character, Item
from characters.services.house_rules import absorb_released_rows
from characters.services.stock import bring_forward
from rules.basics.errors import RuleError
from training.models import Absence
from training.services.companies import gather_expeditions
from whetstone.archive import soundness
from whetstone.archive.columns import read_rows, to_json
from whetstone.archive.files import Progress, no_progress
from whetstone.archive.parts import batch_of

FORMAT, VERSION = "whetstone-backup", 1
# Who is signed in, and who mistyped a password, belong to the running site. So do its secret key and its presses.
PASSING_APPS = {"sessions", "axes"}
NEWER = "This backup is from a newer Whetstone. Upgrade this one first."


def write_backup(file: IO[bytes], progress: Progress = no_progress) -> int:
    """Returns the number of rows."""
    total = 0
    with gzip.open(file, "wt", compresslevel=5, encoding="utf-8", newline="\n") as out, snapshot():
        print(to_json({"format": FORMAT, "version": VERSION}), file=out)
        for label, model in _kept_models().items():
            columns = [field.name for field in model._meta.concrete_fields]
            rows, done = model._base_manager.order_by("pk").values_list(*columns).iterator(batch_of(model)), 0
            while batch := list(islice(rows, batch_of(model))):
                print(to_json({"table": label, "columns": columns, "rows": batch}), file=out)
                done += len(batch)
                progress(label, done)
            total += done
        print(to_json({"total": total}), file=out)
    return total


@transaction.atomic
def restore_backup(file: IO[bytes], *, replace: bool = False, progress: Progress = no_progress) -> int:
    """All or nothing. Returns the number of rows."""
    lines = _lines(file)
    _check_header(next(lines, {}))
    if not replace and (User.objects.exists() or Campaign.objects.exists()):
        raise RuleError("This site already has accounts or campaigns. Add --replace to put the backup in their place.")
    tables = [model._meta.db_table for model in _site_models()]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    try:
        total, items_have_facts = _load(lines, progress)
        connection.check_constraints()
    except IntegrityError as error:
        raise RuleError(f"This backup's rows do not fit together: {error}") from None
    for campaign in Campaign.objects.all():
        soundness.check_campaign(campaign)
        with soundness.reading(f"the encounters of {campaign}"):
            soundness.check_acts(campaign)
    # Last, since a rollback would not put PostgreSQL's sequences back.
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(_kept_models().values())):
            cursor.execute(statement)
    absorb_released_rows()
    gather_expeditions(Absence.objects.all())
    if not items_have_facts:
        bring_forward(Character.objects.all())
    # An older release's backup lacks the permissions of models that came later.
    ContentType.objects.clear_cache()
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
    renew_all_rules()
    open_installation()
    return total


def _site_models() -> list[type[models.Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if model is not Installation]


def _kept_models() -> dict[str, type[models.Model]]:
    kept = [model for model in _site_models() if model._meta.app_label not in PASSING_APPS and model is not Press]
    return {model._meta.label_lower: model for model in kept}


def _lines(file: IO[bytes]) -> Iterator[dict[str, Any]]:
    try:
        with gzip.open(file) as lines:
            for line in lines:
                yield dict(json.loads(line))
    except EOFError:
        raise RuleError("This backup is cut off. Copy it again from where it was made.") from None
    except (gzip.BadGzipFile, zlib.error, ValueError, TypeError, RecursionError):
        raise RuleError(
            "This is not a Whetstone backup, or it is damaged. A campaign's export is read by `whetstone import`."
        ) from None


def _check_header(header: dict[str, Any]) -> None:
    if header.get("format") != FORMAT or type(header.get("version")) is not int:
        raise RuleError("This is not a Whetstone backup.")
    if header["version"] > VERSION:
        raise RuleError(NEWER)


def _load(lines: Iterator[dict[str, Any]], progress: Progress) -> tuple[int, bool]:
    """The number of rows, and whether the release that wrote them kept items as history."""
    kept = _kept_models()
    done, stated, items_have_facts = dict.fromkeys(kept, 0), None, True
    for line in lines:
        if "total" in line:
            stated = line["total"]
            continue
        label, columns = str(line.get("table")), line.get("columns")
        if label not in kept:
            raise RuleError(f"{NEWER} It has a table “{label[:60]}”.")
        fields = kept[label]._meta.concrete_fields
        rows = read_rows(label, fields, columns, line.get("rows"), validate=False)
        if unknown := [name for name in columns or () if name not in [field.name for field in fields]]:
            raise RuleError(f"{NEWER} Its table {label} has a column “{str(unknown[0])[:60]}”.")
        insert_rows(kept[label], fields, rows)
        if kept[label] is Item:
            items_have_facts = "key" in (columns or ())
        done[label] += len(rows)
        progress(label, done[label])
    if sum(done.values()) != stated:
        raise RuleError("This backup does not hold as many rows as were written to it.")
    return sum(done.values()), items_have_facts
