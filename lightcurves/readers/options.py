"""What the user can say outright about a file."""

from dataclasses import dataclass, fields


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Each field overrides what the reader would conclude. A column goes by its name or its number from 1."""

    time: str | None = None  # the column of times or phases
    value: str | None = None  # the column of magnitudes or fluxes
    error: str | None = None  # the column of errors, or "none"
    band_column: str | None = None  # the column of band names, or "none"
    star: str | None = None  # which star or worksheet, in a file that holds several
    kind: str | None = None  # "mag" or "flux"
    axis: str | None = None  # "time" or "phase"
    band: str | None = None  # the band's name, for a file without a column of bands
    time_system: str | None = None  # "HJD", "BJD_TDB", "MJD", "BTJD", "HJD-2450000", ...

    def __post_init__(self) -> None:
        # A form sends an empty field as "", and a notebook may give a column's number as an int.
        for field in fields(self):
            if (given := getattr(self, field.name)) is not None:
                text = str(given).strip()
                object.__setattr__(self, field.name, (text.lower() if field.name in ("kind", "axis") else text) or None)
