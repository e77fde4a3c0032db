"""`ebportal import`: a batch, sent from the portal's own machine."""

import tempfile
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING

import click

from ebportal.commands.portal import existing_portal

if TYPE_CHECKING:
    from accounts.models import User
    from submissions.models import Batch

SHOWN = 20


@click.command("import")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option("--user", "name", help="The account that contributes it. By default, the portal's only admin.")
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write each row's fate to this CSV.")
@click.option("--wait/--no-wait", default=True, help="Follow it until every row is done. It goes on either way.")
def import_batch(source: Path, name: str | None, report: Path | None, wait: bool) -> None:
    """Send a batch: a zip, a manifest beside its files, or their folder.

    The exit status is 1 if a row needs mending. Mend the manifest or the report and import it again: nothing doubles.
    """
    with existing_portal():
        from django.urls import reverse

        user = _sender(name)
        batch = _send(source, user)
        click.echo(f"Batch {batch.pk}, of {user.username}: {reverse('batch', args=[batch.pk])} on the portal")
        if wait:
            _follow(batch)
            _tell(batch, user, report)


def _sender(name: str | None) -> User:
    from accounts.models import Role, User

    active = User.objects.filter(is_active=True)
    found = list((active.filter(username__iexact=name) if name else active.filter(role=Role.ADMIN))[:2])
    if len(found) != 1:
        cause = f"There is no account called {name}." if name else "Name the account that contributes it: --user NAME."
        raise click.ClickException(f"{cause} `ebportal adduser` makes one.")
    return found[0]


def _send(source: Path, user: User) -> Batch:
    from django.core.files import File

    from submissions.batches import send_batch
    from submissions.packing import pack

    if source.suffix.lower() == ".zip":
        with source.open("rb") as file:
            return send_batch(File(file, source.name), by=user)
    manifest = source / "manifest.csv" if source.is_dir() else source
    with tempfile.NamedTemporaryFile() as packed:
        pack(manifest, packed)
        packed.flush()
        return send_batch(File(packed, f"{manifest.resolve().parent.name}.zip"), by=user)


def _follow(batch: Batch) -> None:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from jobs.heartbeats import processes
    from submissions.batch_report import count_rows, is_busy
    from submissions.models import Status

    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as progress:
        rows = progress.add_task("Rows", total=None)
        while True:
            batch.refresh_from_db()
            counts = count_rows(batch)
            progress.update(rows, total=batch.total or None, completed=batch.total - counts[Status.PROCESSING])
            if not is_busy(batch, counts):
                return
            if not any(process.alive for process in processes()):
                raise click.ClickException("The portal is not running. The batch is stored; `ebportal up` takes it up.")
            sleep(0.5)


def _tell(batch: Batch, user: User, report: Path | None) -> None:
    from submissions.batch_report import count_rows, described_rows, message, report_lines
    from submissions.resending import STUCK

    if report and batch.total:
        with report.open("w", encoding="utf-8", newline="") as file:
            file.writelines(report_lines(batch, user))
    if batch.error:
        raise click.ClickException(batch.error)
    counts = count_rows(batch)
    for row in described_rows(batch, *STUCK)[:SHOWN]:
        click.echo(f"Line {row.line}: {message(row, user)}", err=True)
    click.echo(
        f"{batch.total:,} rows: " + ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    )
    if stuck := sum(counts[status] for status in STUCK):
        raise click.ClickException(f"Rows that need mending: {stuck:,}. The report (--report FILE) has them all.")
