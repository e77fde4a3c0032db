"""Checking what a contributor says about a star. The page, the API and each manifest row go through this form."""

from collections.abc import Callable, Mapping
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models

from lightcurves import LightCurveError
from lightcurves.manifest import parse_morphology, parse_number, parse_position
from submissions.models import Evidence, Submission
from submissions.models.claim import Claim

CLAIM_FIELDS = [field.name for field in Claim._meta.fields]
YES_OR_NO = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)
AMERICAN = {"modeled": "modelled", "catalog": "catalogue"}


def _parsed(parse: Callable[..., Any], *texts: str) -> Any:
    try:
        return parse(*texts)
    except LightCurveError as error:
        raise ValidationError(str(error)) from error


def claim_values(submission: Submission) -> dict[str, Any]:
    return {name: getattr(submission, name) for name in CLAIM_FIELDS}


def explain(error: ValidationError) -> str:
    """An error as one text, with each wrong field named."""
    by_field = error.message_dict if hasattr(error, "error_dict") else {NON_FIELD_ERRORS: error.messages}
    return " ".join(
        text if name == NON_FIELD_ERRORS else f"{name}: {text}" for name, texts in by_field.items() for text in texts
    )


class NumberField(forms.FloatField):
    """Takes a number as people type it, with a decimal comma too."""

    widget = forms.TextInput(attrs={"inputmode": "decimal"})

    def to_python(self, value: Any) -> float | None:  # type: ignore[override]
        return None if value is None or not str(value).strip() else float(_parsed(parse_number, str(value)))


class WordField(forms.TypedChoiceField):
    """One of a few words, in any letter case."""

    def to_python(self, value: Any) -> str:
        word = str(super().to_python(value)).strip().lower()
        return AMERICAN.get(word, word)

    def validate(self, value: Any) -> None:
        if value and not self.valid_value(value):
            words = ", ".join(str(word) for word, _ in self.widget.choices if word)
            raise ValidationError(f'"{value[:40]}" is none of {words}.')


class MorphologyField(WordField):
    def to_python(self, value: Any) -> str:
        return super().to_python(value) and str(_parsed(parse_morphology, str(value).strip()))


class YesOrNoField(forms.NullBooleanField):
    widget = forms.Select(choices=[("", "---------"), ("True", "yes"), ("False", "no")])

    def to_python(self, value: Any) -> bool | None:  # type: ignore[override]
        text = "" if value is None else str(value).strip().lower()
        if text and text not in YES_OR_NO:
            raise ValidationError("Write yes or no.")
        return YES_OR_NO.get(text)


def _field(field: models.Field[Any, Any], **options: Any) -> forms.Field | None:
    if field.name in ("ra", "dec"):
        return field.formfield(form_class=forms.CharField, **options)
    if field.choices:
        kind = MorphologyField if field.name == "morphology" else WordField
        return field.formfield(choices_form_class=kind, **options)
    special = {"FloatField": NumberField, "BooleanField": YesOrNoField}.get(field.get_internal_type())
    return field.formfield(form_class=special, **options) if special else field.formfield(**options)


class ClaimForm(forms.ModelForm[Submission]):
    """A senseless period passes: the file is kept, and the worker asks for a better one."""

    class Meta:
        model = Submission
        fields = CLAIM_FIELDS
        formfield_callback = _field

    def __init__(self, data: Mapping[str, Any] | None = None, *, has_solution: bool = False, **options: Any) -> None:
        super().__init__(data, **options)
        self.has_solution = has_solution

    def clean(self) -> dict[str, Any]:
        claim = self.cleaned_data
        ra, dec = claim.get("ra"), claim.get("dec")
        claim["ra"] = claim["dec"] = None
        try:
            if ra and dec:
                claim["ra"], claim["dec"] = _parsed(parse_position, ra, dec)
            elif ra or dec:
                self.add_error("dec" if ra else "ra", "Give both the right ascension and the declination, or neither.")
        except ValidationError as error:
            self.add_error("dec" if "declination" in error.messages[0] else "ra", error)
        if claim.get("evidence") == Evidence.MODELLED and not (claim.get("reference") or self.has_solution):
            self.add_error("reference", "A modelled label needs a reference, or its solution attached.")
        return claim

    def checked(self) -> Submission:
        """The unsaved submission, or a ValidationError that names each wrong field."""
        if not self.is_valid():
            raise ValidationError(self.errors.as_data())
        return self.save(commit=False)
