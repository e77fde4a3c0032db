"""`{{ text|reference }}`: a reference with links to what it cites."""

import re
from urllib.parse import quote, unquote

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

register = template.Library()

# A bibcode has 19 characters: the year, the journal, the volume, a qualifier, the page and the author's initial.
CITED = re.compile(
    r"(?P<address>https?://[^\s<>\"]+)"
    r"|\b(?P<doi>10\.\d{4,9}/\S+)"
    r"|\barXiv:\s?(?P<arxiv>\d{4}\.\d{4,5}(?:v\d+)?|[a-z-]+/\d{7})"
    r"|\b(?P<bibcode>(?:1[89]|20)\d\d[A-Z](?:[A-Z0-9.&]|%26){13}[A-Z.])(?![A-Z0-9])",
    re.IGNORECASE,
)
RESOLVERS = {
    "doi": "https://doi.org/{}",
    "arxiv": "https://arxiv.org/abs/{}",
    "bibcode": "https://ui.adsabs.harvard.edu/abs/{}",
}


@register.filter
def reference(text: str | None) -> SafeString:
    """Link each DOI, bibcode, arXiv id and web address; all else stays text."""
    text, parts, done = text or "", [], 0
    for match in CITED.finditer(text):
        kind = str(match.lastgroup)
        cited = match[kind] if kind == "bibcode" else _without_punctuation(match[kind])
        address = RESOLVERS[kind].format(quote(unquote(cited))) if kind in RESOLVERS else cited
        link = format_html('<a href="{}" rel="nofollow noreferrer">{}</a>', address, cited)
        parts += [escape(text[done : match.start(kind)]), link]
        done = match.start(kind) + len(cited)
    return mark_safe("".join([*parts, escape(text[done:])]))


def _without_punctuation(cited: str) -> str:
    """Without the sentence's own marks. Brackets that pair up belong to the DOI."""
    while cited[-1] in ".,;:" or (cited[-1] == ")" and cited.count(")") > cited.count("(")):
        cited = cited[:-1]
    return cited
