"""What the curators' pages send. The rules themselves are in `submissions.review`."""

from typing import Any

from django import forms
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest

from submissions.claims import NumberField
from submissions.models import Decision, Evidence, Morphology
from submissions.review.decisions import OUTCOMES
from submissions.review.grid import TILES
from submissions.review.queue import IdField, selection


def chosen_part(request: HttpRequest) -> dict[str, Any]:
    """The part of the queue that the address names."""
    try:
        return selection(request.GET)
    except ValidationError as error:
        raise BadRequest(" ".join(error.messages)) from error


def checked(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form.cleaned_data


def ids(texts: list[str]) -> list[int]:
    """The ids of at most one gridful."""
    try:
        return [IdField().clean(text) for text in texts[:TILES]]
    except ValidationError as error:
        raise BadRequest(" ".join(error.messages)) from error


class DecisionForm(forms.Form):
    """One button sends both the decision and the class, so that a single key can relabel."""

    verdict = forms.ChoiceField(choices=[(name, name) for name in (*OUTCOMES, *Morphology.values)])
    comment = forms.CharField(required=False, max_length=5000)
    evidence = forms.ChoiceField(required=False, choices=Evidence.choices)
    replaces = IdField(required=False)

    def clean(self) -> dict[str, Any]:
        asked = self.cleaned_data
        verdict = asked.pop("verdict", "")
        return asked | (
            {"decision": verdict} if verdict in OUTCOMES else {"decision": Decision.ACCEPT, "morphology": verdict}
        )


class EphemerisForm(forms.Form):
    period = NumberField(required=False)
    epoch = NumberField(required=False)


class SettlementForm(forms.Form):
    morphology = forms.ChoiceField(label="The class that stands", choices=Morphology.choices, widget=forms.RadioSelect)
    reason = forms.CharField(max_length=5000, widget=forms.Textarea, help_text="It is shown on the star's public page.")


class MergeForm(forms.Form):
    source = IdField()
    reason = forms.CharField(required=False, max_length=5000)
