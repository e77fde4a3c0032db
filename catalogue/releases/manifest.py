"""The manifest's row for a light curve."""

from bisect import bisect_left, bisect_right
from typing import Any

from catalogue.models import Entry
from catalogue.releases.columns import MANIFEST_COLUMNS
from classifier.models import SeenStar
from classifier.networks.folder import SHIPPED, trained_stars
from submissions.claims import CLAIM_FIELDS
from submissions.models import Evidence, LightCurve, Morphology, Submission
from submissions.privacy import without_addresses
from submissions.splits import TWIN_RADIUS, are_twins
from submissions.terms import photometry_terms

ALIASES_LENGTH = Submission._meta.get_field("aliases").max_length or 0
FILES_IN_A_FOLDER = 1000


class ShippedStars:
    """The stars that the package's model learnt, and any other model from which this portal started."""

    def __init__(self) -> None:
        stars = {*trained_stars(SHIPPED), *SeenStar.objects.values_list("ra", "dec", "period")}
        self._stars = sorted((SeenStar(ra=a, dec=d, period=p) for a, d, p in stars), key=lambda star: star.dec)
        self._decs = [star.dec for star in self._stars]

    def include(self, ra: float | None, dec: float | None, period: float | None) -> bool | None:
        if ra is None or dec is None:
            return None
        entry = SeenStar(ra=ra, dec=dec, period=period)
        strip = self._stars[bisect_left(self._decs, dec - TWIN_RADIUS) : bisect_right(self._decs, dec + TWIN_RADIUS)]
        return any(are_twins(entry, star) for star in strip)


def about_submission(entry: Entry, submission: Submission, star: dict[str, Any], seen: ShippedStars) -> dict[str, Any]:
    """The cells that all curves of a submission share. `star` is its row in the catalogue."""
    name = submission.name or star["name"]
    ra, dec = (star["ra"], star["dec"]) if submission.ra is None else (submission.ra, submission.dec)
    # Another portal takes a modelled label only with a reference.
    attached = f"solution attached at {star['url']}" if entry.evidence == Evidence.MODELLED else ""
    return {field: getattr(submission, field) for field in CLAIM_FIELDS} | {
        "submission": entry.submission,
        "star_id": str(entry.star_id),
        "name": name,
        "aliases": _other_names(star, but=name),
        "ra": ra,
        "dec": dec,
        "morphology": entry.morphology,
        "evidence": entry.evidence,
        "split": entry.split,
        "shipped_model_trained": seen.include(ra, dec, entry.period),
        "synthetic": submission.synthetic or star["synthetic"],
        "period": entry.period,
        "period_error": submission.period_error,
        "given_period": submission.period,
        "epoch": entry.epoch,
        "epoch_error": submission.epoch_error,
        "reference": submission.reference or attached,
        "credit": submission.credited_to,
        "data_licence": photometry_terms(submission),
    }


def row_of(curve: LightCurve, shared: dict[str, Any]) -> dict[str, Any]:
    """No file is named after anything that a user typed."""
    key, label = f"{curve.submission_id}-{curve.index}", shared["morphology"]
    # A loader takes each folder of a split for a class, and the paper has three.
    folder = "other" if label == Morphology.OTHER else f"{shared['split']}/{label}"
    image = f"images/{folder}/{key}.png" if curve.drawn else None
    row = shared | {
        "file": f"curves/{curve.submission_id // FILES_IN_A_FOLDER}/{key}.ecsv" if curve.points else image,
        "curve": key,
        "image": image,
        "band": curve.band,
        "points": curve.summary.get("points", 0),
        **{fact: curve.summary.get(fact) for fact in ("axis", "kind", "time_system", "time_offset")},
    }
    cells = ((column.name, row[column.name]) for column in MANIFEST_COLUMNS)
    return {name: without_addresses(cell) or None if isinstance(cell, str) else cell for name, cell in cells}


def _other_names(star: dict[str, Any], *, but: str) -> str:
    """As many whole names as a batch takes."""
    names = "; ".join(name for name in (star["name"], *star["aliases"].split("; ")) if name and name != but)
    return names if len(names) <= ALIASES_LENGTH else names[:ALIASES_LENGTH].rpartition("; ")[0]
