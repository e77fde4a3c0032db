"""Pages of stars by keyset, so that the last is as quick as the first, whatever the order and however many tie."""

import math
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from catalogue.records import OWN_FIELDS, records, with_thumbnails
from submissions.models import Star


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a list, such as the exact matches, or the stars that lack the value that it is sorted by."""

    stars: QuerySet[Star]
    order: str  # a number that each of them has, with a minus for descending

    def rows(self, after: tuple[float, int] | None, limit: int) -> list[dict[str, Any]]:
        key = self.order.lstrip("-")
        beyond, tie_break = ("lt", "-id") if self.order.startswith("-") else ("gt", "id")
        stars = self.stars
        if after and key == "id":
            stars = stars.filter(**{f"id__{beyond}": after[1]})
        elif after:
            further = Q(**{f"{key}__{beyond}": after[0]}) | Q(**{f"id__{beyond}": after[1]})
            stars = stars.filter(further, **{f"{key}__{beyond}e": after[0]})
        rows = stars.order_by(self.order, tie_break).values(*{*OWN_FIELDS, key})[:limit]
        return [row | {"place": f"{row[key]!r}_{row['id']}"} for row in rows]


def page_of(parts: list[Part], *, after: str, size: int) -> tuple[list[dict[str, Any]], str | None]:
    """The stars, with their thumbnails, and the cursor of the next page if there is one."""
    first, place = _read_cursor(after) if after else (0, None)
    rows: list[dict[str, Any]] = []
    for number, part in enumerate(parts[first:], first):
        if len(rows) <= size:
            found = part.rows(place if number == first else None, size + 1 - len(rows))
            rows += [row | {"cursor": f"{number}_{row['place']}"} for row in found]
    return with_thumbnails(records(rows[:size])), rows[size - 1]["cursor"] if len(rows) > size else None


def _read_cursor(cursor: str) -> tuple[int, tuple[float, int]]:
    try:
        part, value, star = cursor.split("_")
        if part.isdecimal() and math.isfinite(float(value)):
            return int(part), (float(value), int(star))
    except ValueError:
        pass
    raise ValidationError({"after": "This is not a page of the list. Start again from the first."})
