"""A whole portal as one zip, which any supported database can take.

`migrations.json` names the schema, `tables/APP.MODEL.jsonl` has a line of column names and then a line for each row,
and `files/` has every stored file that a row names.
"""

import base64
import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import FileField, Model

from ebportal.preparation import prepare_database

CHUNK = 100  # rows at a time; one may hold a light curve of many megabytes

Migration = tuple[str, str]


def back_up(target: Path) -> list[str]:
    """Write the portal as it was at one moment, while it runs. Gives the files that were deleted meanwhile."""
    # The draft is private, as the backup is: it holds password hashes and unaccepted work.
    with tempfile.NamedTemporaryFile(dir=target.parent, suffix=".part", delete=False) as draft:
        try:
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                with _snapshot():
                    applied = sorted(MigrationExecutor(connection).loader.applied_migrations)
                    archive.writestr("migrations.json", json.dumps(applied))
                    names = {name for model in _models(applied) for name in _dump(model, archive)}
                missing = [name for name in sorted(names) if not _copy(name, archive)]
            draft.flush()
            Path(draft.name).replace(target)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return missing


def restore(source: Path) -> None:
    """Fill an empty portal from a backup, at the backup's schema, and then migrate it to today's."""
    if "accounts_user" in connection.introspection.table_names() and _holds_data():
        raise ValidationError("This portal holds data. Restore into a new data folder or an empty database.")
    with ZipFile(source) as archive:
        applied = [(app, name) for app, name in json.loads(archive.read("migrations.json"))]
        executor = MigrationExecutor(connection)
        if not set(applied) <= set(executor.loader.graph.nodes):
            raise ValidationError("The backup is from a later version of ebportal. Upgrade this one first.")
        executor.migrate(list(dict(applied).items()))  # the last of each app
        for entry in archive.infolist():
            if entry.filename.startswith("files/"):
                name = entry.filename.removeprefix("files/")
                default_storage.delete(name)  # left by a restore that was interrupted
                with archive.open(entry) as content:
                    default_storage.save(name, File(content))
        models = _models(applied)
        with transaction.atomic(), connection.cursor() as cursor:
            for statement in connection.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
                cursor.execute(statement)
            for model in models:
                with archive.open(f"tables/{model._meta.label}.jsonl") as lines:
                    _load(model, lines)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
    prepare_database()


def _holds_data() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM accounts_user UNION ALL SELECT 1 FROM submissions_submission LIMIT 1")
        return cursor.fetchone() is not None


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment and blocks no writer."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _models(applied: list[Migration]) -> list[type[Model]]:
    state = MigrationExecutor(connection).loader.project_state(applied)
    return [model for model in state.apps.get_models(include_auto_created=True) if not model._meta.proxy]


def _dump(model: type[Model], archive: ZipFile) -> Iterator[str]:
    """Write a table, and yield the names of its files."""
    fields = model._meta.concrete_fields
    columns = [field.attname for field in fields]
    files = [place for place, field in enumerate(fields) if isinstance(field, FileField)]
    with archive.open(f"tables/{model._meta.label}.jsonl", "w", force_zip64=True) as lines:
        lines.write(json.dumps(columns).encode() + b"\n")
        rows = model._base_manager.order_by("pk").values_list(*columns)
        chunk = list(rows[:CHUNK])
        while chunk:
            lines.write("".join(json.dumps(row, default=_text) + "\n" for row in chunk).encode())
            yield from (row[place] for row in chunk for place in files if row[place])
            chunk = list(rows.filter(pk__gt=chunk[-1][fields.index(model._meta.pk)])[:CHUNK])


def _text(value: Any) -> str:
    """As each field's `to_python` reads it."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _copy(name: str, archive: ZipFile) -> bool:
    try:
        with default_storage.open(name) as stored, archive.open(f"files/{name}", "w", force_zip64=True) as copy:
            shutil.copyfileobj(stored, copy)
    except FileNotFoundError:
        return False
    return True


def _load(model: type[Model], lines: IO[bytes]) -> None:
    """Plain INSERTs, since the ORM would give each `auto_now_add` field today's date."""
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[column] for column in json.loads(next(lines))]
    quote = connection.ops.quote_name
    columns, marks = ", ".join(quote(str(field.column)) for field in fields), ", ".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        while chunk := list(islice(lines, CHUNK)):
            rows = [
                [f.get_db_prep_save(f.to_python(cell), cursor.db) for f, cell in zip(fields, row, strict=True)]
                for row in map(json.loads, chunk)
            ]
            cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})", rows)
