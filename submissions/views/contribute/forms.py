"""The contributor's form: the claim, as a page asks for it."""

from typing import Any

from django import forms
from django.forms import BoundField

from submissions.claims import ClaimForm
from submissions.models.claim import SOLUTION

LABELS = {
    "name": "Name",
    "aliases": "Other names",
    "marginal": "Near contact",
    "mass_ratio_source": "Mass ratio from",
    "data_source": "Observer or survey",
    "data_reference": "Published in",
    "data_licence": "Licence or terms",
}
HELP = {
    "name": "Stars that are in the catalogue are suggested as you type.",
    "aliases": "Separated by semicolons.",
    "morphology": "Your own finding. It is never filled in for you.",
    "evidence": "A modelled label needs a reference, or its solution attached.",
    "marginal": "",
    "data_source": "Such as TESS or ASAS-3.",
    "data_licence": "It keeps these terms.",
}


class ContributionForm(ClaimForm):
    photometry = forms.ChoiceField(
        label="The photometry is",
        choices={"own": "my own, and I share it under CC BY 4.0", "other": "someone else's, and keeps its own terms"},
        widget=forms.RadioSelect,
        required=False,
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["photometry"] = "other" if self.instance.data_source or self.instance.data_reference else "own"
        for name, field in self.fields.items():
            field.label, field.help_text = LABELS.get(name, field.label), HELP.get(name, field.help_text)
            if isinstance(field.widget, forms.Select):
                field.widget.choices = [(word, words if word else "not stated") for word, words in field.widget.choices]
            elif isinstance(field.widget, forms.TextInput):
                # No number pad: that of a phone has neither a minus nor a colon.
                field.widget.attrs.pop("inputmode", None)
                field.widget.attrs |= {"autocomplete": "off", "placeholder": " "}

    def clean(self) -> dict[str, Any]:
        claim = super().clean()
        if not (self.instance.pk or self.data.get("name", "").strip() or self.data.get("ra")):
            self.add_error("name", "Give the star's name, or its coordinates.")
        if claim.get("photometry") == "other" and not (claim.get("data_source") or claim.get("data_reference")):
            self.add_error("data_source", "Say whose photometry it is, so that they get the credit.")
        return claim

    @property
    def solution(self) -> list[BoundField]:
        return [self[name] for name in SOLUTION]

    @property
    def shows_solution(self) -> bool:
        return self.has_solution or any(field.value() not in (None, "") for field in self.solution)
