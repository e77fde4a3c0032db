"""The `ebportal` command. Each module imports its heavy libraries inside the command, so that help is instant."""

import click

from ebportal.commands.adduser import adduser
from ebportal.commands.backup import backup, restore
from ebportal.commands.batches import import_batch
from ebportal.commands.classify import classify
from ebportal.commands.evaluate import evaluate
from ebportal.commands.inspect import inspect
from ebportal.commands.processes import alive, beat, prepare, web, worker
from ebportal.commands.search import search
from ebportal.commands.train import train
from ebportal.commands.up import up


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ebportal")
def main() -> None:
    """Classify, confirm and pool the light curves of eclipsing binaries."""


main.add_command(inspect)
main.add_command(classify)
main.add_command(train)
main.add_command(evaluate)
main.add_command(search)
main.add_command(up)
main.add_command(adduser)
main.add_command(import_batch)
main.add_command(backup)
main.add_command(restore)
main.add_command(prepare)
main.add_command(web)
main.add_command(worker)
main.add_command(beat)
main.add_command(alive)
