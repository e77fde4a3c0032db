"""What surveys and programs take for granted in their files: flags, zero points of time, the column to prefer."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lightcurves.curve import FloatArray
from lightcurves.readers.sheet import Column, Mask, Sheet

Test = Callable[[Column], Mask]


@dataclass(frozen=True, slots=True)
class Flag:
    """Rows to leave out, by the column whose key matches `column`. `{band}` stands for the curve's band."""

    column: str
    bad: Test
    reason: str
    most: float = 0.98  # a flag that is set on more than this share of the rows tells them apart no longer


def number(test: Callable[[FloatArray], Mask]) -> Test:
    return lambda column: test(np.nan_to_num(column.numbers.values))


def bits(mask: int) -> Test:
    return number(lambda values: values.astype(np.int64) & mask != 0)


def text(pattern: str) -> Test:
    return lambda column: column.labels.where(re.compile(pattern, re.IGNORECASE).fullmatch)


NONZERO = number(lambda values: values != 0)
TRUE = text("true|t|yes|1")
LIMIT = "upper or lower limit"
FLAGGED = "flagged as bad"

# Kepler Archive Manual, table 2-3, and TESS Science Data Products Description Document, table 28. The bits for cosmic
# rays and impulsive outliers are left alone: the pipelines also set them in sharp eclipses.
POINTING = 1 | 2 | 4 | 8 | 32  # attitude tweak, safe mode, coarse point, Earth point, momentum dump
KEPLER_BAD = POINTING | 256 | 16384 | 65536 | 1048576  # excluded by hand, detector anomaly, no data, thrusters
TESS_BAD = POINTING | 16 | 128 | 2048 | 4096 | 16384  # Argabrightening, by hand, stray light, bad calibration
QLP_BAD = ~(64 | 512 | 1024)  # QLP adds high bits of its own


@dataclass(frozen=True, slots=True)
class Survey:
    """A kind of file, known by having all of `columns` (patterns of keys) and by `header` matching its mission."""

    name: str
    columns: tuple[str, ...] = ()
    header: str | None = None
    flags: tuple[Flag, ...] = ()
    value: str | None = None  # the pattern of the column to prefer; the first match wins
    errors: tuple[str, ...] = ()  # stand in where that column has no errors of its own
    time: str = ""  # the time system, as a user would write it, where the file states none
    band: str | None = None
    band_column: str | None = None
    one_star: bool = False  # whatever its columns of names say
    observes: bool = True  # False where its files may hold the sender's own photometry


SURVEYS = (
    Survey(
        "TESS QLP",
        ("sap_flux", "(kspsap|det)_flux"),
        flags=(Flag("quality", bits(QLP_BAD), FLAGGED),),
        errors=("kspsap_flux_err", "det_flux_err"),  # all three fluxes are normalised
        band="TESS",
    ),
    Survey("TESS CDIPS", ("tmid_bjd", "irm1"), flags=(Flag("irq{aperture}", text("[^G]"), FLAGGED),), band="TESS"),
    Survey(
        "TESS TGLC",
        ("aperture_flux", "tglc_flags"),
        flags=(Flag("tess_flags", bits(TESS_BAD), FLAGGED), Flag("tglc_flags", NONZERO, FLAGGED)),
        value="aperture_flux",
        band="TESS",
    ),
    Survey("TESS", header="tess", flags=(Flag("(sap_)?quality", bits(TESS_BAD), FLAGGED),), band="TESS"),
    Survey("Kepler", ("barytime", "ap_raw_flux"), time="BJD-2400000", band="Kepler"),
    Survey("K2", header="k2", flags=(Flag("(sap_)?quality", bits(KEPLER_BAD), FLAGGED),), band="Kepler"),
    Survey("Kepler", header="kepler", flags=(Flag("(sap_)?quality", bits(KEPLER_BAD), FLAGGED),), band="Kepler"),
    Survey(
        "Lightkurve",
        ("cadenceno|(pdc)?sap_flux",),
        flags=(Flag("(sap_)?quality", bits(POINTING), FLAGGED),),
        observes=False,
    ),
    Survey("Villanova", ("bjd", "raw_flux", "dtr_flux"), time="BJD-2400000", band="Kepler"),
    Survey(
        "ASAS-3",
        ("hjd", r"mag_\d", r"mer_\d"),
        flags=(Flag("grade", text("[CDF]"), "graded C or worse"),),
        value=r"mag_\d",  # the aperture that suits the star's brightness is listed first
        time="HJD-2450000",
        band="V",
    ),
    Survey(
        "ASAS-SN",
        ("limit", "fwhm", "mag_err(or)?"),
        flags=(
            Flag("mag_err(or)?", number(lambda error: error > 99), LIMIT, most=1),
            Flag("quality", text("B"), FLAGGED),
        ),
    ),
    Survey("ZTF", ("catflags",), flags=(Flag("catflags", NONZERO, FLAGGED),)),
    Survey("Catalina", ("masterid", "blend"), flags=(Flag("blend", NONZERO, "blended"),)),
    Survey(
        "ATLAS",
        ("ujy", "dujy"),
        flags=(
            Flag("err", NONZERO, FLAGGED),
            Flag("dujy", number(lambda error: (error <= 0) | (error >= 10000)), "failed frame"),
        ),
        value="ujy",
        band_column="f",
    ),
    Survey(
        "Gaia",
        ("rejected_by_photometry|flux_over_error|g_transit_time|[br]p_obs_time|time[br]p",),
        flags=(
            Flag("rejected_by_(photometry|variability)|variability_flag_{band}_reject|{band}rvflag", TRUE, FLAGGED),
        ),
        time="BJD_TCB-2455197.5",
    ),
    Survey("SuperWASP", ("tamflux2|tammag2",), time="HJD-2453005.5 seconds"),  # its FLAG rules out nothing
    Survey(
        "AAVSO",
        ("validation_flag|fainterthan",),
        flags=(Flag("validation_flag|val", text("[DTY]"), "discrepant"), Flag("fainterthan", TRUE, LIMIT, most=1)),
        time="JD",
        one_star=True,
        observes=False,
    ),
    Survey(
        "AstroImageJ", (r"rel_flux_t\d+",), flags=(Flag("saturated", NONZERO, "saturated", most=0.5),), observes=False
    ),
)
UNKNOWN = Survey("")
EVERYWHERE = (
    Flag("l_{value}", text("[<>]=?"), LIMIT, most=1),  # CDS's convention
    Flag("(is_?)?upper_?lim(it)?|is_?limit|limit_flag|non_?detection", text(r"true|t|yes|y|1(\.0)?|[<>]"), LIMIT),
)

AAVSO_DOWNLOAD = (
    "JD,Magnitude,Uncertainty,HQuncertainty,Band,Observer Code,Comment Code,Comp Star 1,Comp Star 2,Charts,Comments,"
    "Transformed,Airmass,Validation Flag,Cmag,Kmag,HJD,Star Name,Observer Affiliation,Measurement Method"
)
AAVSO_REPORTS = {
    "EXTENDED": "NAME,DATE,MAG,MERR,FILT,TRANS,MTYPE,CNAME,CMAG,KNAME,KMAG,AMASS,GROUP,CHART,NOTES",
    "VISUAL": "NAME,DATE,MAG,COMMENTCODE,COMP1,COMP2,CHART,NOTES",
}


def identify(sheet: Sheet) -> Survey:
    """The first survey whose marks the table bears."""
    keys = "\n".join(column.key for column in sheet.columns)
    mission = (sheet.header.get("MISSION") or sheet.header.get("TELESCOP", "")).lower()
    for survey in SURVEYS:
        if survey.header in (None, mission) and all(re.search(f"(?m)^(?:{key})$", keys) for key in survey.columns):
            return survey
    return UNKNOWN


def customary_names(header: dict[str, str], cells: list[str]) -> list[str]:
    """The column names of a table that has none, where its keywords or a row's `cells` show its layout."""
    if report := AAVSO_REPORTS.get(header.get("TYPE", "").upper()):
        return report.split(",")
    if len(cells) >= 14 and re.match(r"24\d{5}", cells[0]) and re.match("[A-Za-z]", cells[4]):
        return AAVSO_DOWNLOAD.split(",") if re.fullmatch(r"(?i)(yes|no|[01])?", cells[11]) else []
    return []
