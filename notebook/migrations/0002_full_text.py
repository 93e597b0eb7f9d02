"""Each database's own full-text index. The words come folded and parted by spaces, so neither needs a parser."""

from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps

_ADD = "INSERT INTO notebook_words (rowid, known, told) VALUES (new.page_id, new.known, new.told);"
_DROP = "INSERT INTO notebook_words (notebook_words, rowid, known, told) VALUES ('delete', old.page_id, old.known, old.told);"
STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE notebook_words USING fts5(known, told, content='notebook_wording', content_rowid='page_id', tokenize='ascii', detail='column')",
        f"CREATE TRIGGER notebook_words_added AFTER INSERT ON notebook_wording BEGIN {_ADD} END",
        f"CREATE TRIGGER notebook_words_dropped AFTER DELETE ON notebook_wording BEGIN {_DROP} END",
        f"CREATE TRIGGER notebook_words_changed AFTER UPDATE ON notebook_wording BEGIN {_DROP} {_ADD} END",
    ],
    "postgresql": [
        statement
        for column in ("known", "told")
        for statement in (
            f"ALTER TABLE notebook_wording ADD {column}_words tsvector GENERATED ALWAYS AS (array_to_tsvector(array_remove(string_to_array({column}, ' '), ''))) STORED",
            f"CREATE INDEX notebook_{column}_words ON notebook_wording USING gin ({column}_words) WITH (fastupdate = off)",
        )
    ],
}


def add_index(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop_index(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """The rest goes with its table."""
    schema_editor.execute("DROP TABLE IF EXISTS notebook_words")


class Migration(migrations.Migration):
    dependencies = [("notebook", "0001_initial")]
    operations = [migrations.RunPython(add_index, drop_index)]
