from django.db import models


class Morphology(models.TextChoices):
    CONTACT = "C", "contact"
    SEMI_DETACHED = "SD", "semi-detached"
    DETACHED = "D", "detached"
    OTHER = "OTHER", "not eclipsing"


class Evidence(models.TextChoices):
    """Strongest first."""

    MODELLED = "modelled", "modelled: from a light-curve solution"
    INSPECTED = "inspected", "inspected: by eye"
    CATALOGUE = "catalogue", "catalogue: a survey's automatic class"


class Split(models.TextChoices):
    TRAIN = "train"
    TEST = "test"
