"""Under which terms a submission's photometry may be used. Its label is always under `LICENCE`."""

from collections.abc import Iterable

from lightcurves import LightCurve
from submissions.models.claim import Claim

LICENCE = "CC BY 4.0"
LICENCE_ID = "CC-BY-4.0"  # as SPDX calls it
LICENCE_URL = "https://creativecommons.org/licenses/by/4.0/"
UNSTATED = "not stated: the source's own terms apply"


def photometry_terms(claim: Claim) -> str:
    """A contributor can license only their own photometry."""
    return claim.data_licence or (UNSTATED if claim.data_source or claim.data_reference else LICENCE)


def credit_to_surveys(claim: Claim, curves: Iterable[LightCurve]) -> dict[str, str]:
    """The change that keeps a survey's file from passing as the contributor's own, where the claim is silent."""
    surveys = ", ".join(sorted({curve.source for curve in curves if curve.source}))
    return (
        {"data_source": surveys}
        if surveys and not (claim.data_source or claim.data_reference or claim.data_licence)
        else {}
    )
