"""Pictures among the files that `classify` is given."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lightcurves.pictures import Picture
    from lightcurves.stars import Entry, Failure, Source, Star

SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff")


@dataclass(frozen=True, slots=True)
class Traced:
    source: Source
    picture: Picture

    def line(self) -> dict[str, Any]:
        """The keys that every curve has. A picture tells little of them."""
        unknown = dict.fromkeys(("kind", "first_jd", "period", "epoch", "suggested_period"))
        return unknown | {
            "file": self.source.file,
            "files": [self.source.file],
            "band": self.source.options.band,
            "axis": "phase",
            "points": self.picture.points,
            "cycles": self.picture.cycles,
            "warnings": [asdict(notice) for notice in self.picture.warnings],
        }


def is_picture(source: Source) -> bool:
    """By its first bytes. A pipe is none, since to look into it would use those up."""
    try:
        if source.fault or not source.path.is_file():
            return False
        with source.path.open("rb") as file:
            return file.read(4).startswith(SIGNATURES)
    except OSError:
        return False  # The reader of tables will say why.


def curves_or_pictures(entry: Entry) -> Iterator[Star | Traced | Failure]:
    from lightcurves.notices import LightCurveError
    from lightcurves.readers import load
    from lightcurves.stars import Failure, analyse_all

    pictures = list(filter(is_picture, entry))
    if tables := tuple(source for source in entry if source not in pictures):
        yield from analyse_all([tables], labelled=False)
    for source in pictures:
        from lightcurves.pictures import read_picture

        try:
            yield Traced(source, read_picture(load(source.path), source.file))
        except LightCurveError as error:
            yield Failure(source.file, error)
