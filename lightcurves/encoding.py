"""Text as editors and spreadsheets save it."""

ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # tried in turn; the last accepts any bytes


def decode(data: bytes) -> str:
    """A file's text, without NUL characters. A byte-order mark decides the encoding where there is one."""
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup if data else None
    return (text or "").replace("\0", "")
