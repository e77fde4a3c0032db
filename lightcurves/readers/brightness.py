"""What a table's values are: magnitudes or flux, measurements or placeholders."""

import re

import numpy as np

from lightcurves.curve import FloatArray, Kind
from lightcurves.notices import Notice, Question
from lightcurves.readers.roles import Series
from lightcurves.readers.sheet import Column, Mask, Sheet
from lightcurves.readers.vocabulary import REVERSED

FAINTEST = 29.9  # no magnitude is fainter: ASAS writes 29.999 for "not measured", and others 99.99
_NINES = [9.99, 9.999, 9.9999, 29.999, 99, 99.9, 99.99, 99.999, 99.9999, 999, 999.9, 999.99, 999.999, 9999, 99999]
PLACEHOLDERS = np.sort([0.0, -1.0, *_NINES, *(-nines for nines in _NINES)])
PARTS = (("ppm", 1e6), ("ppt", 1e3), ("%|percent", 100.0))  # units of a flux about zero
MAGNITUDES = re.compile(r"(?i)(?<![a-z])(m?mags?|magnitudes?)\b")
FLUXES = re.compile(r"(?i)(?<![a-z])(flux(es)?|[muµμ]?jy|adu|counts?|ct|electrons?|e-?/s|ppm|ppt)\b")
OGLE_FILE = re.compile(r"(?i)\bOGLE[-_]")


def quantiles(values: FloatArray, *shares: float) -> list[float]:
    ordered = np.sort(values[:: len(values) // 50_000 + 1])
    return [float(ordered[round(share * (len(ordered) - 1))]) for share in shares]


def placeholders(values: FloatArray, kind: Kind | None) -> Mask:
    """Values that stand for "not measured": rows of nines or zero far from the rest, and impossible magnitudes."""
    nearest = PLACEHOLDERS[
        np.searchsorted(PLACEHOLDERS, values - 1e-7 * np.abs(values)).clip(max=len(PLACEHOLDERS) - 1)
    ]
    suspect: Mask = np.abs(values - nearest) <= 1e-7 * np.abs(nearest)  # as near as single precision comes
    absurd: Mask = np.abs(values) > (FAINTEST if kind == "mag" else 1e29)
    absurd |= (values != 0) & (np.abs(values) < 1e-100)
    if not suspect.any() or not len(rest := values[~(suspect | absurd) & np.isfinite(values)]):
        return absurd
    low, high = rest.min(), rest.max()
    margin = max(high - low, 1.0 if kind == "mag" else 0)
    far: Mask = (values < low - margin) | (values > high + margin)
    if kind == "flux" and low > 0.02 * high:
        far |= values <= 0
    return absurd | (suspect & far)


def decide_kind(sheet: Sheet, series: Series, values: FloatArray, file: str, warnings: list[Notice]) -> Kind:
    """Magnitudes or flux: by the column's unit, its name, the file's remarks, and last the `values` of one band."""
    column = series.value
    kind = _said(column.unit) or series.kind or _said(column.description) or _said(sheet.header.get("UNIT", ""))
    values = values[np.isfinite(values)]
    values = values[~placeholders(values, None)] if kind != "flux" else values
    if kind == "flux" or not len(values):
        return kind or "mag"
    if kind == "mag":
        (middle,) = quantiles(np.abs(values * scale_of(column)), 0.25)
        if middle > FAINTEST and np.ptp(values) > 0:
            raise _ask(f'the values in "{column.name}" are near {middle:.4g}, too large for magnitudes.')
        return kind
    if OGLE_FILE.search(file) and 5 < quantiles(values, 0.5)[0] < FAINTEST:
        return "mag"
    kind = _guess(values, _said(sheet.notes) or _said(column.name.replace("_", " ")))
    if kind is None:
        raise _ask(f'nothing says what "{column.name}" holds, and the values suit both magnitudes and flux.')
    taken = "magnitudes" if kind == "mag" else "flux"
    message = f'The file does not say what "{column.name}" holds; from its values it was taken to be {taken}.'
    warnings.append(Notice("kind_guessed", f"{message} If the eclipses point upwards, name the other kind."))
    return kind


def scale_of(column: Column) -> float:
    """What turns a column's values into magnitudes, or leaves them as they are."""
    sign = -1.0 if re.fullmatch(REVERSED, column.key) else 1.0
    return sign * (1e-3 if re.search(r"(?i)\b(mmag|millimag)", column.unit) else 1.0)


def parts_of(unit: str) -> float:
    """Into how many parts a relative unit, such as ppm, divides the star's light; 0 for any other unit."""
    return next((parts for words, parts in PARTS if re.search(words, unit.lower())), 0.0)


def baseline_of(column: Column, flux: FloatArray, warnings: list[Notice]) -> float:
    """What was subtracted from a flux that lies about zero; 0 for a total flux."""
    low, quarter, middle, high = quantiles(flux, 0.002, 0.25, 0.5, 0.98)
    deep = len(flux) > 500 and low < -3 * middle and -low > 2 * high  # narrow eclipses, less the mean
    if low >= 0 or not (quarter <= 0 or deep or quantiles(flux, 0.03)[0] < -middle):
        return 0.0
    said = f"{column.unit} {column.key}".lower()
    if stated := parts_of(said):
        return stated
    units = {1.0: "a fraction of the star's light", 1e3: "parts per thousand", 1e6: "parts per million"}
    baseline = next((parts for parts in units if -low < parts and not FLUXES.search(column.unit)), -3 * low)
    if re.search("jy", said):
        baseline = -3 * low
    taken = f"It was taken to be {units[baseline]}, so" if baseline in units else "The star's own light is unknown, so"
    message = f"The flux lies about zero, as a difference flux does. {taken} the eclipse depths may be wrong."
    warnings.append(Notice("flux_about_zero", f"{message} Add the star's mean flux to be sure."))
    return baseline


def _said(text: str) -> Kind | None:
    magnitudes, fluxes = bool(MAGNITUDES.search(text)), bool(FLUXES.search(text))
    return None if magnitudes == fluxes else "mag" if magnitudes else "flux"


def _ask(reason: str) -> Question:
    return Question(f'{reason} Is their kind "mag" or "flux"?', "kind", ("mag", "flux"))


def _guess(values: FloatArray, hint: Kind | None) -> Kind | None:
    """By the level, and by the lean: a binary is mostly bright, so its magnitudes lean up and its flux leans down."""
    low, middle, high = quantiles(values, 0.01, 0.5, 0.99)
    trimmed = values.clip(low, high)
    trimmed -= trimmed.mean()
    lean = float((trimmed**3).mean() / (trimmed**2).mean() ** 1.5) if high > low else 0.0
    if abs(middle) > FAINTEST or high - low > 15:
        return "flux" if low > 0 or lean < 0 else None
    if 5 < abs(middle) < 24:
        upright = lean > (0 if high - low > 2 else -0.6)  # a pulsator's magnitudes lean down a little
        return "mag" if middle < 0 or (upright and hint != "flux") else hint
    if hint:
        return hint
    if 0.5 < middle < 1.3 and low > 0:  # as a normalised flux is
        return "flux" if lean < 0.1 else None
    if lean > 0.2:
        return "mag"
    return "flux" if lean < -0.2 and (low > 0 or abs(middle) < high - low) else None
