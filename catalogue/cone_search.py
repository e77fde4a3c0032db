"""IVOA Simple Cone Search 1.03: https://www.ivoa.net/documents/REC/DAL/ConeSearch-20080222.html"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from django.core.exceptions import ValidationError

from catalogue.exports import DESCRIPTION
from catalogue.records import STAR_COLUMNS, all_records, public_stars
from catalogue.tables import as_votable, votable_error
from submissions.sky import cone

MEDIA_TYPE = "text/xml;content=x-votable"
# The standard is older than today's UCDs, and clients find the three required columns by these.
REQUIRED_UCDS = {"star_id": "ID_MAIN", "ra": "POS_EQ_RA_MAIN", "dec": "POS_EQ_DEC_MAIN"}
COLUMNS = [replace(column, ucd=REQUIRED_UCDS.get(column.name, column.ucd)) for column in STAR_COLUMNS]
BY_VERBOSITY = {"1": COLUMNS[:5], "2": COLUMNS[:-1], "3": COLUMNS}


def answer(query: Mapping[str, object]) -> Iterator[bytes]:
    """A VOTable 1.1, also for a wrong query. Other parameters are ignored, and no radius is too large."""
    given = {name.upper(): str(value) for name, value in query.items()}
    try:
        ra, dec = _degrees(given, "RA", 0, 360), _degrees(given, "DEC", -90, 90)
        radius = _degrees(given, "SR", 0, math.inf)
    except ValidationError as error:
        return iter([votable_error(error.messages[0])])
    columns = BY_VERBOSITY.get(given.get("VERB", ""), BY_VERBOSITY["2"])
    stars = cone(public_stars(), ra, dec, min(radius, 180))
    return as_votable(columns, all_records(stars), description=DESCRIPTION, version="1.1")


def _degrees(given: Mapping[str, str], name: str, low: float, high: float) -> float:
    if name not in given:
        raise ValidationError(f"{name} is missing. Give RA, DEC and SR, each in decimal degrees.")
    try:
        value = float(given[name])
    except ValueError:
        raise ValidationError(f"{name} is not a number. Give it in decimal degrees.") from None
    if not (low <= value <= high and math.isfinite(value)):
        allowed = f"from {low} to {high}" if math.isfinite(high) else f"{low} or more"
        raise ValidationError(f"{name} is out of range. It must be {allowed} degrees.")
    return value
