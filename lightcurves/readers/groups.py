"""Which star, band and segment each row belongs to."""

import re
from collections import Counter

import numpy as np

from lightcurves.limits import MAX_BANDS
from lightcurves.notices import Question, ReadError
from lightcurves.readers import vocabulary as words
from lightcurves.readers.options import ReadOptions
from lightcurves.readers.roles import ALL, NONE, listed, named
from lightcurves.readers.sheet import Column, Labels, Mask, Sheet
from lightcurves.readers.surveys import Survey

SAME_STAR = 3 / 3600  # degrees
MOST_CHOICES = 500
MOST_SEGMENTS = 500
ZTF_FILTERS = {"1": "zg", "2": "zr", "3": "zi"}


def rows_of_star(sheet: Sheet, survey: Survey, star: str | None) -> Mask:
    """The rows of the star that is meant; all of them, where the table holds one star."""
    everything = np.ones(sheet.rows, dtype=bool)
    keys = (*words.STAR, "oid") if sheet.find(*words.RA) and sheet.find(*words.DEC) else words.STAR
    columns = [column for key in keys if (column := sheet.find(key))]
    if not columns or survey.one_star or _folded(star or "") == ALL or _one_position(sheet):
        return everything
    for column in columns:
        names, codes = column.labels
        spelling = {_folded(name): name for name in reversed(names) if name}
        of_rows = len(spelling) > max(0.9 * sheet.rows, 2) and "TYPE" not in sheet.header  # such as frame numbers
        if of_rows:
            continue
        if len(spelling) < 2:
            break
        if star is None or _folded(star) not in spelling:
            counts = Counter(dict(zip(names, np.bincount(codes, minlength=len(names)).tolist(), strict=True)))
            choices = tuple(sorted(spelling.values(), key=lambda name: -counts[name])[:MOST_CHOICES])
            found = f'it has no star "{star[:80]}"' if star else f"it holds {len(spelling)} stars"
            raise Question(
                f'{found} in the column "{column.name}". Which is meant: {listed(choices)}? '
                f'Say "{ALL}" if these are one star.',
                "star",
                (*choices, ALL),
            )
        return column.labels.renamed(_folded).where(_folded(star).__eq__)
    return everything


def _folded(name: str) -> str:
    return re.sub(r"[\s_]", "", name.casefold())


def _one_position(sheet: Sheet) -> bool:
    """Surveys give one star another identifier in each field and band."""
    ra, dec = sheet.find(*words.RA), sheet.find(*words.DEC)
    if not (ra and dec and ra.numeric and dec.numeric):
        return False
    known = np.isfinite(ra.numbers.values + dec.numbers.values)
    if not known.any():
        return False
    x, y = ra.numbers.values[known], dec.numbers.values[known]
    apart = np.hypot(((x - np.median(x) + 180) % 360 - 180) * np.cos(np.radians(y)), y - np.median(y))
    return bool((apart > SAME_STAR).mean() < 0.03)


def band_column(sheet: Sheet, survey: Survey, options: ReadOptions) -> Column | None:
    if options.band_column:
        return None if options.band_column.lower() == NONE else named(sheet, options.band_column, "band_column")
    if column := sheet.find(*filter(None, (survey.band_column, *words.BAND_COLUMN))):
        return column
    unknown = (column for column in sheet.columns if not words.is_known(column.key) and not column.numeric)
    for column in () if survey.name else filter(_has_bands, unknown):
        if not column.key:
            return column
        if len(names := tuple(filter(None, column.labels.names))) > 1 and not options.band:
            raise Question(
                f'the column "{column.name}" holds {listed(names)}, which may be bands. '
                f'Is the column of bands "{column.name}" or "{NONE}"?',
                "band_column",
                (column.name, NONE),
            )
    return None


def _has_bands(column: Column) -> bool:
    names = [name for name in column.labels.names if name]
    return bool(names) and all(re.fullmatch(words.BAND, name.lower()) for name in names)


def bands(sheet: Sheet, column: Column | None) -> Labels:
    """Each row's band; empty where it has none. Differential magnitudes stand apart from standard ones."""
    labels = Labels([""], np.zeros(sheet.rows, np.intp))
    if column is not None:
        labels = _filled_down(column.labels)
        counts = dict(zip(labels.names, np.bincount(labels.codes, minlength=len(labels.names)).tolist(), strict=True))
        usual = {name.casefold(): name for name in sorted(counts, key=counts.__getitem__)}

        def spelt(name: str) -> str:
            # r and R are two bands, but "vis" is "Vis", and a lone "v" among hundreds of "V" is a slip.
            other = usual[name.casefold()]
            name = other if len(name) > 2 or counts[name] <= min(2, counts[other] / 10) else name
            return ZTF_FILTERS.get(name, name) if column.key == "fid" else name

        labels = labels.renamed(spelt)
        if len(labels.names) > MAX_BANDS:
            raise ReadError(
                f'the column "{column.name}" names more than the limit of {MAX_BANDS} bands. '
                f'If it holds no bands, give "{NONE}" as the band column.'
            )
    differential = _differential(sheet)
    if differential is None or differential.all():
        return labels
    names = labels.names + [f"{name} (differential)".strip() for name in labels.names]
    return Labels(names, labels.codes + len(labels.names) * differential)


def _filled_down(labels: Labels) -> Labels:
    """A name that is written once, at the top of its block, as merged cells are saved, holds for the block."""
    named_rows = labels.where(bool)
    tops = labels.codes[named_rows]
    if not named_rows[0] or len(np.unique(tops)) < len(tops) or 3 * len(tops) > len(named_rows):
        return labels
    return Labels(labels.names, tops[np.cumsum(named_rows) - 1])


def _differential(sheet: Sheet) -> Mask | None:
    method = sheet.find("measurement_method", "mtype")
    rows = method.labels.where(lambda name: name.upper().startswith("DIF")) if method else None
    return rows if rows is not None and rows.any() else None


def segments(sheet: Sheet) -> Labels | None:
    """Each row's quarter, sector or camera: the stretches whose zero point is arbitrary."""
    column = sheet.find(*words.SEGMENT)
    if column and len(column.labels.names) <= MOST_SEGMENTS:
        word = "" if column.key == "segment" else f"{column.key} "
        return column.labels.renamed(lambda name: f"{word}{name or 'unknown'}")
    differential, comparison = _differential(sheet), sheet.find("comp_star_1", "cname")
    if differential is not None and comparison and len(comparison.labels.names) <= MOST_SEGMENTS:
        names, codes = comparison.labels.renamed(lambda name: f"comparison star {name or 'unknown'}")
        return Labels([*names, ""], np.where(differential, codes, len(names)))
    for key in words.SEGMENT:
        if number := re.fullmatch(r"\d{1,4}", sheet.header.get(key.upper(), "")) if key != "camera" else None:
            return Labels([f"{key} {number[0]}"], np.zeros(sheet.rows, np.intp))
    return None
