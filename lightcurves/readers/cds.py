"""The machine-readable tables of CDS and the AAS journals: columns of fixed width, described byte by byte.

Astropy's reader refuses published tables over details of their titles, so the list of columns is matched here.
"""

import re

from lightcurves.notices import ReadError
from lightcurves.readers.cells import fixed_width, head_of
from lightcurves.readers.sheet import Sheet

_TITLE = r"(?im)^byte-(?:by|to|per)-byte description"
_COLUMN = re.compile(r" {0,8}(\d{1,4})(?: ?- {0,3}(\d{1,4}))? +[AIFE][\d.]+ +(\S+) +(\S+) *(.*)")


def recognises(start: bytes) -> bool:
    return b"-byte " in start.lower() and bool(re.search(_TITLE.encode(), start))


def read(data: bytes) -> list[Sheet]:
    head = head_of(data)
    title = next((i for i, line in enumerate(head) if re.match(_TITLE, line)), len(head))
    rules = [i for i, line in enumerate(head) if i > title and line.startswith("-----")]
    if len(rules) < 3:
        raise ReadError("its byte-by-byte description is incomplete. Send the whole machine-readable table.")
    described: list[list[str]] = []
    for line in head[rules[1] + 1 : rules[2]]:
        if match := _COLUMN.fullmatch(line):
            described.append([match[1], match[2] or match[1], *match.groups()[2:]])
        elif described:
            described[-1][-1] += " " + line.strip()
    start = next((i for i in rules[2:-1] if not re.match(r" *(Notes?|References?)\b", head[i + 1])), rules[-1]) + 1
    if not described:
        raise ReadError("its byte-by-byte description lists no columns. Send the whole machine-readable table.")
    spans = [slice(int(first) - 1, int(last)) for first, last, *_ in described]
    cells = fixed_width(data, start, spans, [c[3] for c in described], [c[2].strip("-") for c in described])
    for column, (*_, explanation) in zip(cells.columns, described, strict=True):
        column.description = explanation[:400]
    notes = "\n".join(head[rules[2] : start])
    return [Sheet("CDS table", cells.columns, len(cells.lines), notes=notes, lines=cells.lines)]
