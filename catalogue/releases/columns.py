"""The columns of a release's tables. The files, the datasheet and the Croissant metadata all follow these."""

from catalogue.records import STAR_COLUMNS
from catalogue.tables import Column

STAR = {column.name: column for column in STAR_COLUMNS}
SPLIT = Column("split", "char", "train or test. All curves of a star share it.", "meta.code.member")
CURVE = Column("curve", "char", "The curve's id: its submission, and its place there.")

MANIFEST_COLUMNS = (
    Column("file", "char", "Its points, as ECSV; the image, if only a picture was contributed."),
    CURVE,
    Column("submission", "long", "Curves that share it were contributed together, with one label and ephemeris."),
    STAR["star_id"],
    Column("name", "unicodeChar", "The star's name, as the contributor gave it."),
    *(STAR[name] for name in ("aliases", "ra", "dec")),
    Column("morphology", "char", "The accepted label: C, SD, D, or OTHER for a star that does not eclipse."),
    Column("evidence", "char", "modelled (a light-curve solution), inspected (by eye) or catalogue (automatic)."),
    SPLIT,
    Column("shipped_model_trained", "boolean", "Whether a shipped model learnt the star; empty without a position."),
    STAR["synthetic"],
    Column("period", "double", "As the curve was folded.", unit="d"),
    Column("period_error", "double", "One sigma.", unit="d"),
    Column("given_period", "double", "As the contributor gave it, before it was polished.", unit="d"),
    Column("epoch", "double", "A time of primary minimum, on the file's own time axis.", unit="d"),
    Column("epoch_error", "double", "One sigma.", unit="d"),
    Column("time_system", "unicodeChar", "Such as HJD or BJD_TDB, where it is known."),
    Column("time_offset", "double", "Added to the times and the epoch, it gives full Julian dates.", unit="d"),
    Column("band", "unicodeChar", "The passband, where it is known."),
    Column("axis", "char", "time, or phase for a curve that came folded."),
    Column("kind", "char", "mag or flux."),
    Column("points", "long", "How many the curve has."),
    Column("image", "char", "The folded curve as the image network reads it; empty if it could not be folded."),
    Column("reference", "unicodeChar", "The source of the label."),
    Column("method", "unicodeChar", "Such as the modelling code and its mode."),
    Column("lobe_filler", "char", "1 (the star eclipsed at phase 0), 2, or both."),
    Column("marginal", "boolean", "True for a near-contact system."),
    Column("mass_ratio", "double", "M2/M1."),
    Column("mass_ratio_source", "char", "spectroscopic or photometric."),
    Column("inclination", "double", "Of the orbit.", unit="deg"),
    Column("fillout", "double", "(Ω_in − Ω) / (Ω_in − Ω_out)."),
    Column("temperature_ratio", "double", "T2/T1."),
    Column("third_light", "double", "As a fraction of all the light."),
    Column("eccentricity", "double", "Of the orbit."),
    Column("notes", "unicodeChar", "The contributor's remarks."),
    Column("credit", "unicodeChar", "Who contributed it."),
    Column("data_source", "unicodeChar", "Whose photometry it is, if not the contributor's own."),
    Column("data_reference", "unicodeChar", "Where that photometry was published."),
    Column("data_licence", "unicodeChar", "The terms of the photometry."),
)
POINT_COLUMNS = (
    CURVE,
    Column("time", "double", "Days on the file's own axis, or cycles where `axis` is phase."),
    Column("value", "double", "The magnitude or flux, as `kind` says, and as it was contributed."),
    Column("error", "double", "One sigma, in the unit of the value."),
    Column("segment", "unicodeChar", "The quarter, sector or camera; each has a zero point of its own."),
)
CATALOGUE_COLUMNS = (*STAR_COLUMNS, SPLIT)
CHANGE_COLUMNS = (
    Column("submission", "long", "As in the manifest."),
    STAR["star_id"],
    Column("change", "char", "added, removed, or the column that changed."),
    Column("before", "char", "Its value in the release before."),
    Column("after", "char", "Its value in this release."),
)
