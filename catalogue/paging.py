"""Pages of stars by keyset, so that the last is as quick as the first, whatever the order and however many tie."""

import math
import re
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from catalogue.records import OWN_FIELDS, records, with_thumbnails
from lightcurves.numerals import to_number
from submissions.models import Star

BY_NAME = "matched_key"  # the one order that is no number
NO_PAGE = {"after": "This is not a page of the list. Start again from the first."}


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a list, such as the stars that lack the value that it is sorted by."""

    stars: QuerySet[Star]
    order: str  # a value that each of them has, with a minus for descending

    def rows(self, after: tuple[str, int] | None, limit: int) -> list[dict[str, Any]]:
        key = self.order.lstrip("-")
        beyond, tie_break = ("lt", "-id") if self.order.startswith("-") else ("gt", "id")
        stars = self.stars
        value = after and (after[0] if key == BY_NAME else _number(after[0]))
        if after and key == "id":
            stars = stars.filter(**{f"id__{beyond}": after[1]})
        elif after:
            further = Q(**{f"{key}__{beyond}": value}) | Q(**{f"id__{beyond}": after[1]})
            stars = stars.filter(further, **{f"{key}__{beyond}e": value})
        rows = stars.order_by(self.order, tie_break).values(*{*OWN_FIELDS, key})[:limit]
        return [row | {"place": f"{row[key]}_{row['id']}"} for row in rows]


def page_of(parts: list[Part], *, after: str, size: int) -> tuple[list[dict[str, Any]], str | None]:
    """The stars, with their thumbnails, and the cursor of the next page if there is one."""
    first, place = _read_cursor(after) if after else (0, None)
    rows: list[dict[str, Any]] = []
    for number, part in enumerate(parts[first:], first):
        if len(rows) <= size:
            found = part.rows(place if number == first else None, size + 1 - len(rows))
            rows += [row | {"cursor": f"{number}_{row['place']}"} for row in found]
    return with_thumbnails(records(rows[:size])), rows[size - 1]["cursor"] if len(rows) > size else None


def _read_cursor(cursor: str) -> tuple[int, tuple[str, int]]:
    """A name's key has no underscore."""
    if not (found := re.fullmatch(r"(\d)_([^_\0]+)_(\d{1,18})", cursor)):
        raise ValidationError(NO_PAGE)
    return int(found[1]), (found[2], int(found[3]))


def _number(text: str) -> float:
    if (number := to_number(text)) is None or not math.isfinite(number):
        raise ValidationError(NO_PAGE)
    return number
