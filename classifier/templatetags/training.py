"""The parts that the pages of models and of training runs share."""

import json
import re
from typing import Any

from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from classifier.models import TrainingRun
from classifier.networks.answers import CLASSES
from classifier.networks.examples import EVIDENCE, OTHER
from classifier.snapshots import Use

register = template.Library()
register.filter("as_json", lambda value: json.dumps(value))  # for an attribute: htmx strips the tags of `json_script`

OUTCOMES = {
    "better": ("promoted", "success"),
    "not_better": ("not better", "skipped"),
    "not_enough_stars": ("not enough stars", "warning"),
    "unsafe": ("failed a check", "error"),
    "superseded": ("superseded", "skipped"),
}
PANELS = {
    "modelled": "Held-out modelled stars, which decide",
    "reference": "Synthetic reference set",
    "other": "Held-out stars with weaker evidence, for information",
}
USES = {Use.TRAIN: "Trained on", Use.JUDGE: "Held out, judging", Use.COMPARE: "Held out"}


@register.filter
def card_html(card: str) -> SafeString:
    """Without its title, and with its headings one level down. This preset escapes any HTML."""
    lowered = re.sub(r"^#", "##", card.removeprefix("# Model card\n"), flags=re.MULTILINE)
    html: str = MarkdownIt("js-default").render(re.sub(r"^## ", "### ", lowered, flags=re.MULTILINE))
    return mark_safe(html.replace("<table>", '<table class="compact" tabindex="0">'))


@register.inclusion_tag("training/outcome.html")
def outcome(verdict: dict[str, Any]) -> dict[str, str]:
    words, tone = OUTCOMES[verdict["outcome"]]
    return {"words": words, "tone": tone}


@register.inclusion_tag("training/verdict.html")
def verdict(run: TrainingRun) -> dict[str, Any]:
    assert run.verdict
    panels = [
        {
            "title": title,
            "stars": [pair["active"]["stars"][name] for name in CLASSES],
            "rows": [
                (model, pair[role], [pair[role]["recall"].get(name) for name in CLASSES])
                for role, model in (("active", run.base_id), ("candidate", run.model_id))
            ],
        }
        for panel, title in PANELS.items()
        if (pair := run.verdict["scores"][panel])
    ]
    return {"verdict": run.verdict, "tone": OUTCOMES[run.verdict["outcome"]][1], "panels": panels, "classes": CLASSES}


@register.inclusion_tag("training/snapshot.html")
def snapshot(run: TrainingRun) -> dict[str, Any]:
    rows = [
        (words, evidence, [stars.get(name, 0) for name in (*CLASSES, OTHER)])
        for use, words in USES.items()
        for evidence in EVIDENCE
        if (stars := run.data.get(use, {}).get(evidence))
    ]
    return {"run": run, "rows": rows}
