"""Which public stars a visitor asks for. The page, the API, the exports and the charts all go through this form."""

import re
import uuid
from contextlib import suppress
from functools import cached_property
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Exists, F, OuterRef, QuerySet

from catalogue.paging import BY_NAME, Part
from catalogue.records import public_stars
from lightcurves import LightCurveError
from lightcurves.manifest import parse_position
from submissions.claims import NumberField, WordField, YesOrNoField
from submissions.models import Alias, Evidence, Morphology, Star
from submissions.models.keys import begins
from submissions.models.star import DISPUTED
from submissions.sky import cone, separation
from submissions.stars import current, name_key

USUAL_RADIUS = 2.0  # arcminutes
RANKED_RADIUS = 30.0  # a wider cone may hold too many stars to sort by distance
ANY = ("", "any")
ORDERS = {
    "": "best match, or newest",
    "period": "shortest period",
    "-period": "longest period",
    "-depth": "deepest eclipse",
    "depth": "shallowest eclipse",
}
COORDINATES = re.compile(r"\d[\d\s.,:;+\-hmsd°'\"′″]*")


class ClassField(WordField):
    def to_python(self, value: Any) -> str:
        word = super().to_python(value)
        return word if word == DISPUTED else word.upper()


class Search(forms.Form):
    q = forms.CharField(
        label="Name or position",
        max_length=200,
        help_text="The start of a name or alias, a star id, or coordinates in degrees or sexagesimal.",
        widget=forms.SearchInput(attrs={"placeholder": "V523 Cas, or 00:40:06 +50:14:15", "data-key": "/"}),
    )
    ra = forms.CharField(max_length=40, widget=forms.HiddenInput, help_text="A cone's centre, in place of `q`.")
    dec = forms.CharField(max_length=40, widget=forms.HiddenInput)
    radius = NumberField(label="Radius (′)", min_value=0, max_value=10_800, help_text="Arcminutes; 2 if left out.")
    morphology = ClassField(label="Class", choices=[ANY, *Morphology.choices, (DISPUTED, DISPUTED)])
    evidence = WordField(choices=[ANY, *((word, word) for word in Evidence.values)])
    period_min = NumberField(label="Period from (d)")
    period_max = NumberField(label="Period to (d)")
    depth_min = NumberField(label="Depth from (0–1)", min_value=0, max_value=1)
    depth_max = NumberField(label="Depth to (0–1)", min_value=0, max_value=1)
    synthetic = YesOrNoField()
    order = WordField(label="First", choices=ORDERS)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        for field in self.fields.values():
            field.required = False

    def clean(self) -> dict[str, Any]:
        asked = self.cleaned_data
        asked["name"], asked["centre"] = asked.get("q", ""), None
        if coordinates := _as_coordinates(asked["name"]):
            asked["name"] = ""
        elif asked.get("ra") or asked.get("dec"):
            coordinates = asked.get("ra", ""), asked.get("dec", "")
        try:
            asked["centre"] = coordinates and parse_position(*coordinates)
        except LightCurveError as error:
            self.add_error("q", str(error))
        for measure in ("period", "depth"):
            low, high = asked.get(f"{measure}_min"), asked.get(f"{measure}_max")
            if low is not None and high is not None and low > high:
                self.add_error(f"{measure}_max", "The range ends before it begins.")
        return asked

    @cached_property
    def asked(self) -> dict[str, Any]:
        if not self.is_valid():
            raise ValidationError(self.errors.as_data())
        radius = self.cleaned_data["radius"]
        return self.cleaned_data | {"radius": USUAL_RADIUS if radius is None else radius}

    @cached_property
    def _narrowed(self) -> tuple[QuerySet[Star], str]:
        """The stars that match in all but their names, and the key that one of those must begin with."""
        asked = self.asked
        lookups = {field: asked[field] for field in ("morphology", "evidence", "synthetic")}
        for measure in ("period", "depth"):
            lookups |= {f"{measure}__gte": asked[f"{measure}_min"], f"{measure}__lte": asked[f"{measure}_max"]}
        stars = public_stars().filter(**{key: value for key, value in lookups.items() if value not in (None, "")})
        if asked["centre"]:
            ra, dec = asked["centre"]
            stars = cone(stars, ra, dec, asked["radius"] / 60)
        with suppress(ValueError):
            known = Star.objects.filter(uid=uuid.UUID(asked["name"])).first()
            return stars.filter(pk=current(known).pk) if known else stars.none(), ""
        return stars, asked["name"] and (name_key(asked["name"]) or asked["name"])

    @property
    def stars(self) -> QuerySet[Star]:
        """All that match, in no order."""
        stars, key = self._narrowed
        return stars.filter(pk__in=Alias.objects.filter(begins("key", key)).values("star")) if key else stars

    def in_order(self) -> list[Part]:
        stars, order = self.stars, self.asked["order"]
        if order:
            unknown = {f"{order.lstrip('-')}__isnull": True}
            return [Part(stars.exclude(**unknown), order), Part(stars.filter(**unknown), "-id")]
        if self.asked["centre"] and self.asked["radius"] <= RANKED_RADIUS:
            return [Part(stars, "haversine")]
        return [self.by_name or Part(stars, "-id")]

    @property
    def by_name(self) -> Part | None:
        """If a name was asked for: each star once, at the first of its names that begin so. An exact match leads."""
        stars, key = self._narrowed
        if not key:
            return None
        earlier = Alias.objects.filter(star=OuterRef("pk"), key__gte=key, key__lt=OuterRef(BY_NAME))
        named = stars.annotate(**{BY_NAME: F("aliases__key")}).filter(begins(BY_NAME, key))
        return Part(named.filter(~Exists(earlier)), BY_NAME)

    def arcseconds_to(self, star: dict[str, Any]) -> float | None:
        if not self.asked["centre"]:
            return None
        ra, dec = self.asked["centre"]
        return 3600 * separation(ra, dec, star["ra"], star["dec"])


def _as_coordinates(text: str) -> tuple[str, str] | None:
    """The two halves of "10.5 -30.2" or "00 40 06 +50 14 15". A name such as "1234+56" has no gap or colon."""
    text = text.lower().replace("−", "-").replace("–", "-")
    if not COORDINATES.fullmatch(text) or not re.search(r"[\s,;:h]", text):
        return None
    if signed := re.fullmatch(r"(.+?)[\s,;]*([+-].+)", text):
        return signed[1], signed[2]
    parts = re.split(r",?\s+|;\s*", text)
    parts = parts if len(parts) > 1 else text.split(",")
    half = len(parts) // 2
    return None if len(parts) % 2 else (" ".join(parts[:half]), " ".join(parts[half:]))
