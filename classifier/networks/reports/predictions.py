"""Score anyone's predictions against a manifest's labels. No model is needed, and no curve is read."""

from collections.abc import Sequence

from classifier.networks.answers import CLASSES
from classifier.networks.examples import OTHER
from classifier.networks.reports.metrics import Scored
from classifier.networks.reports.report import Report, compose
from lightcurves.manifest import Row, parse_morphology, parse_number, read_rows
from lightcurves.notices import LightCurveError

SUM_TOLERANCE = 0.02  # probabilities rounded to two places
LISTED = 5


def score_predictions(manifest: Sequence[Row], data: bytes, name: str, *, split: str) -> Report:
    """`data` is a CSV with a row for each labelled binary of the split; one for an OTHER star is optional."""
    if faults := [f"line {row.line}: {row.fault}" for row in manifest if row.fault]:
        raise LightCurveError(f"The manifest, {faults[0]}")
    labelled = [row for row in manifest if {"file", "morphology"} <= row.cells.keys()]
    wanted = [row for row in labelled if split in ("all", row.cells.get("split", "").lower())]
    if not wanted:
        raise LightCurveError(
            f'No labelled row of the manifest has the split "{split}". To score all, add --split all.'
        )
    given = _by_file(read_rows(data, name), manifest, name)
    labels = [_morphology(row, "The manifest") for row in wanted]
    pairs = [
        (row, label) for row, label in zip(wanted, labels, strict=True) if label != OTHER or row.cells["file"] in given
    ]
    if missing := [row.cells["file"] for row, _ in pairs if row.cells["file"] not in given]:
        raise LightCurveError(f"{name} has no prediction for {_some(missing)}. Every binary of the split needs one.")
    rows = [_scored(row, label, given[row.cells["file"]], name) for row, label in pairs]
    if len({row.probabilities is None for row in rows if row.given != OTHER}) > 1:
        raise LightCurveError(f"{name} has probabilities in some rows only. Give C, SD and D in all rows, or in none.")
    cautions = []
    if ignored := len(given.keys() - {row.cells["file"] for row in wanted}):
        cautions.append(f"Predictions that were ignored, for rows outside the split or without a label: {ignored:,}.")
    stars = {row.cells.get("star_id") or row.cells.get("submission") or row.line for row, _ in pairs}
    if len(stars) < len(rows):
        cautions.append(f"These {len(rows):,} curves are of {len(stars):,} stars, so the intervals are too narrow.")
    title = f"{name} on " + ("all rows" if split == "all" else f"the {split} split")
    return compose(rows, title=title, unit="curves", cautions=cautions)


def _some(items: Sequence[str]) -> str:
    more = f" and {len(items) - LISTED:,} more" if len(items) > LISTED else ""
    return ", ".join(item[:100] for item in items[:LISTED]) + more


def _by_file(predictions: Sequence[Row], manifest: Sequence[Row], name: str) -> dict[str, Row]:
    """A prediction may also name a curve by its `image`."""
    files = {
        row.cells[key]: row.cells.get("file", "") for key in ("image", "file") for row in manifest if key in row.cells
    }
    given, unknown = dict[str, Row](), []
    for row in predictions:
        if "file" not in row.cells:
            raise LightCurveError(f"{name}, line {row.line}: {row.fault or 'the row names no file.'}")
        file = files.get(row.cells["file"]) or files.get(row.cells["file"].removeprefix("./"))
        if not file:
            unknown.append(f"{row.cells['file']} (line {row.line})")
        elif given.setdefault(file, row) is not row:
            raise LightCurveError(f"{name}, lines {given[file].line} and {row.line}: both are for {file}. Keep one.")
    if unknown:
        raise LightCurveError(f'{name} names files that the manifest lacks: {_some(unknown)}. Use its column "file".')
    return given


def _morphology(row: Row, name: str) -> str:
    try:
        if "morphology" not in row.cells:
            raise LightCurveError('the column "morphology" is empty or missing. Write C, SD, D or OTHER.')
        return parse_morphology(row.cells["morphology"])
    except LightCurveError as error:
        raise LightCurveError(f"{name}, line {row.line}: {error}") from None


def _probabilities(row: Row, name: str) -> dict[str, float] | None:
    if not any(label.lower() in row.cells for label in CLASSES):
        return None
    try:
        chances = {label: parse_number(row.cells[label.lower()]) for label in CLASSES}
    except KeyError, LightCurveError:
        raise LightCurveError(
            f"{name}, line {row.line}: C, SD and D must all be numbers, or all be left out."
        ) from None
    total = sum(chances.values())
    if min(chances.values()) < 0 or abs(total - 1) > SUM_TOLERANCE:
        raise LightCurveError(f"{name}, line {row.line}: C, SD and D must lie from 0 to 1 and sum to 1, not {total:g}.")
    return {label: chance / total for label, chance in chances.items()}


def _scored(truth: Row, label: str, prediction: Row, name: str) -> Scored:
    cells, given = truth.cells, _morphology(prediction, name)
    evidence, source = cells.get("evidence", "catalogue").lower(), cells.get("data_source", "")
    return Scored(cells["file"], label, given, evidence, source, _probabilities(prediction, name), given != OTHER)
