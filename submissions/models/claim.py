from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from submissions.models.labels import Evidence, Morphology

SOLUTION = (
    *("lobe_filler", "marginal", "mass_ratio", "mass_ratio_source", "inclination", "fillout"),
    *("temperature_ratio", "third_light", "eccentricity"),
)


def _measure(help_text: str, low: float, high: float) -> models.FloatField[float | None, float | None]:
    limits = [MinValueValidator(low), MaxValueValidator(high)]
    return models.FloatField(null=True, blank=True, validators=limits, help_text=help_text)


class Claim(models.Model):
    """What a contributor says about a star. These are the fields of the form, the API and a manifest."""

    name = models.CharField(max_length=200, blank=True, help_text="The star's name.")
    aliases = models.CharField(max_length=1000, blank=True, help_text="Its other names, separated by semicolons.")
    ra = models.FloatField("RA", null=True, blank=True, help_text="J2000, in degrees or as hh:mm:ss.")
    dec = models.FloatField(null=True, blank=True, help_text="J2000, in degrees or as ±dd:mm:ss.")
    period = models.FloatField(null=True, blank=True, help_text="Days. Left out, it is searched for.")
    epoch = models.FloatField(null=True, blank=True, help_text="A time of primary minimum.")
    time_system = models.CharField(max_length=20, blank=True, help_text="Such as HJD, if the file does not say.")
    morphology = models.CharField(max_length=5, choices=Morphology, blank=True)
    evidence = models.CharField(max_length=10, choices=Evidence, blank=True)
    reference = models.CharField(max_length=500, blank=True, help_text="A DOI or a bibcode, if there is one.")
    method = models.CharField(max_length=200, blank=True, help_text="Such as the modelling code and its mode.")
    notes = models.TextField(max_length=5000, blank=True)

    lobe_filler = models.CharField(
        max_length=4, blank=True, choices={"1": "1: the star eclipsed at phase 0", "2": "2", "both": "both"}
    )
    marginal = models.BooleanField(null=True, blank=True, help_text="A near-contact system.")
    mass_ratio = _measure("M2/M1.", 0, 1000)
    mass_ratio_source = models.CharField(
        max_length=13, blank=True, choices={"spectroscopic": "spectroscopic", "photometric": "photometric"}
    )
    inclination = _measure("Degrees.", 0, 180)
    fillout = _measure("(Ω_in − Ω) / (Ω_in − Ω_out).", -1000, 2)
    temperature_ratio = _measure("T2/T1.", 0, 1000)
    third_light = _measure("As a fraction of all the light.", -1, 1)
    eccentricity = _measure("", 0, 1)

    data_source = models.CharField(max_length=200, blank=True, help_text="Whose photometry it is, if not your own.")
    data_reference = models.CharField(max_length=500, blank=True, help_text="Where it was published.")
    data_licence = models.CharField(max_length=200, blank=True, help_text="Its terms. Your own is CC BY 4.0.")

    class Meta:
        abstract = True

    @property
    def solution(self) -> list[tuple[str, object]]:
        """Its given parts, by their names in words."""
        return [
            (name.replace("_", " "), value) for name in SOLUTION if (value := getattr(self, name)) not in (None, "")
        ]
