"""A star's facts as astronomers write them."""

from typing import Any

from django import template

from submissions.models import Morphology

register = template.Library()


@register.filter
def class_words(morphology: str) -> str:
    return str(dict(Morphology.choices).get(morphology, morphology))


@register.filter
def coordinates(star: dict[str, Any]) -> str:
    """Rounded before they are divided, so that no 60 appears among the seconds."""
    ra, dec = round(star["ra"] * 24_000) % 8_640_000, round(abs(star["dec"]) * 36_000)
    hours = f"{ra // 360_000:02}:{ra // 6000 % 60:02}:{ra % 6000 / 100:05.2f}"
    return f"{hours} {'-' if star['dec'] < 0 else '+'}{dec // 36_000:02}:{dec // 600 % 60:02}:{dec % 600 / 10:04.1f}"
