"""The `ebportal` command. Each module imports its heavy libraries inside the command, so that help is instant."""

import click

from ebportal.commands.classify import classify
from ebportal.commands.inspect import inspect


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ebportal")
def main() -> None:
    """Classify, confirm and pool the light curves of eclipsing binaries."""


main.add_command(inspect)
main.add_command(classify)
