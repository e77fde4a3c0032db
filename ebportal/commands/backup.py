from pathlib import Path
from zipfile import BadZipFile

import click

from ebportal.commands.portal import existing_portal, refusals, setup_django


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the database and files to one zip, also while the portal runs."""
    if file.exists():
        raise click.ClickException(f"{file} exists. Name a new file.")
    with existing_portal():
        from ebportal.backups import back_up

        for name in back_up(file):
            click.echo(f"{name} is not in the file store any more, so not in the backup.", err=True)
    click.echo(f"Wrote {file}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty portal from a backup, on SQLite or PostgreSQL."""
    setup_django()
    from ebportal import backups

    try:
        with refusals():
            backups.restore(file)
    except (BadZipFile, KeyError) as error:
        raise click.ClickException(f"{file} is damaged, or is no backup of a portal: {error}") from error
    click.echo("Restored. Start the portal as usual.")
