"""Keeping e-mail addresses out of what is published, also where someone typed one into a note or a name."""

import re

_AT = r"(?:[@＠]|%40| ?[(\[{]at[)\]}] ?)"
_DOT = r"(?:\.| ?[(\[{]dot[)\]}] ?)"
_ADDRESS = re.compile(rf"[\w.+'-]{{1,64}}{_AT}(?:localhost|(?:[\w-]{{1,63}}{_DOT}){{1,8}}[^\W\d_]{{2,63}})", re.I)
_MAYBE = re.compile(_AT, re.I)
REMOVED = "[mail]"  # no longer than the shortest address, so the text still fits its field


def without_addresses(text: str) -> str:
    return _ADDRESS.sub(REMOVED, text) if _MAYBE.search(text) else text
