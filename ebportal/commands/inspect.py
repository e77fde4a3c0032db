"""`ebportal inspect`."""

from pathlib import Path
from typing import Any, Literal

import click

from ebportal.commands.inputs import entries, light_curve_parameters, tracked
from ebportal.commands.report import Report


@click.command()
@light_curve_parameters
def inspect(*, as_json: bool, export: Path | None, code: Literal["wd", "phoebe"], **inputs: Any) -> None:
    """Show what was read from light-curve files, the ephemeris and the quality."""
    from lightcurves.stars import Failure, analyse_all

    report = Report(as_json, export, code)
    for result in analyse_all(tracked(entries(**inputs), "Inspecting"), labelled=False):
        if isinstance(result, Failure):
            report.failure(result)
        else:
            report.star(result)
    report.finish()
