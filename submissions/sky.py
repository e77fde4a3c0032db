"""Finding rows by position. All angles are in degrees."""

import math

from django.db.models import F, Model, Q, QuerySet
from django.db.models.functions import Cos, Power, Radians, Sin


def cone[Row: Model](rows: QuerySet[Row], ra: float, dec: float, radius: float) -> QuerySet[Row]:
    """The rows, which have `ra` and `dec`, within `radius`. Each gets `haversine`, which grows with its distance."""
    haversine = Power(Sin(Radians(F("dec") - dec) / 2), 2) + math.cos(math.radians(dec)) * Cos(Radians("dec")) * Power(
        Sin(Radians(F("ra") - ra) / 2), 2
    )
    limit = math.sin(math.radians(min(radius, 180)) / 2) ** 2
    return rows.filter(box(ra, dec, radius)).annotate(haversine=haversine).filter(haversine__lte=limit * (1 + 1e-12))  # type: ignore[return-value]


def box(ra: float, dec: float, radius: float) -> Q:
    """The smallest range of each coordinate that holds the cone, for an index to use."""
    strip = Q(dec__range=(dec - radius, dec + radius))
    if abs(dec) + radius >= 90:
        return strip  # around a pole, every right ascension is inside
    reach = math.degrees(math.asin(math.sin(math.radians(radius)) / math.cos(math.radians(dec))))
    west, east = (ra - reach) % 360, (ra + reach) % 360
    return strip & (Q(ra__range=(west, east)) if west <= east else Q(ra__gte=west) | Q(ra__lte=east))


def separation(ra: float, dec: float, other_ra: float, other_dec: float) -> float:
    a, d, b, e = map(math.radians, (ra, dec, other_ra, other_dec))
    haversine = math.sin((e - d) / 2) ** 2 + math.cos(d) * math.cos(e) * math.sin((b - a) / 2) ** 2
    return math.degrees(2 * math.asin(math.sqrt(min(haversine, 1))))
