"""Which kinds of star the curated set has fewest of. Most are those whose shape or period misleads."""

from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from django.conf import settings
from django.db.models import Count, Q

from classifier.gate import FEWEST_IN_CLASS
from classifier.networks.answers import CLASSES
from submissions.models import Evidence, Split, Star


@dataclass(frozen=True, slots=True)
class Kind:
    morphology: str
    title: str
    why: str
    where: Q


KINDS = (
    Kind(
        "SD",
        "Semi-detached, with a period under 1 day",
        "Their curves are rounded, and easily taken for those of contact binaries.",
        Q(period__lt=1),
    ),
    Kind(
        "D",
        "Detached, with an eclipse deeper than 45%",
        "Without them, a model learns that every deep eclipse belongs to an Algol.",
        Q(depth__gt=0.45),
    ),
    Kind(
        "C",
        "Contact, with a period over 0.6 days",
        "They make a model read the shape of the curve, and not just its period.",
        Q(period__gt=0.6),
    ),
    Kind(
        "SD",
        "Semi-detached, with an eclipse shallower than 45%",
        "Only the light between the eclipses shows that one star fills its lobe.",
        Q(depth__lte=0.45),
    ),
    Kind(
        "D",
        "Detached, with a period under 2 days",
        "Tides distort both stars, so they look closer to their lobes than they are.",
        Q(period__lt=2),
    ),
    Kind("SD", "Classical Algols", "Surveys often call them detached.", Q(period__gte=1, depth__gt=0.45)),
    Kind("D", "Wide detached binaries", "Narrow eclipses, some in eccentric orbits.", Q(period__gte=2)),
    Kind("C", "W UMa stars", "The commonest kind; most useful from a new instrument or band.", Q(period__lte=0.6)),
)


def wanted() -> dict[str, Any]:
    """The kinds, scarcest first, with their modelled stars; and how many held-out ones each class has, and lacks."""
    stars = Star.objects.filter(public=True, evidence=Evidence.MODELLED)
    if not settings.DEMO:
        stars = stars.filter(synthetic=False)
    groups = {f"kind_{place}": Q(morphology=kind.morphology) & kind.where for place, kind in enumerate(KINDS)}
    groups |= {name: Q(morphology=name, split=Split.TEST) for name in CLASSES}
    counts = stars.aggregate(**{name: Count("pk", filter=where) for name, where in groups.items()})
    kinds = [
        {"morphology": kind.morphology, "title": kind.title, "why": kind.why, "stars": counts[f"kind_{place}"]}
        for place, kind in enumerate(KINDS)
    ]
    held_out = [
        {"morphology": name, "stars": counts[name], "needed": max(FEWEST_IN_CLASS - counts[name], 0)}
        for name in CLASSES
    ]
    return {"kinds": sorted(kinds, key=itemgetter("stars")), "held_out": held_out}
