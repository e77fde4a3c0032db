"""What column names mean. Patterns match a whole key (see `sheet.key_of`); of several, the earlier is preferred."""

import re
from functools import lru_cache
from typing import NamedTuple

from lightcurves.curve import Kind

_WHEN = r"(?:_?(?:tdb|utc?|tt|tcb|mid|obs|time|d|days?|minus|\d+|[ubvrig]))*"
_WHAT = r"(?:(?:time|t|tmid|mid|obs|date)_?)?"
TIMES = (
    r"time_original",  # of a curve that Lightkurve has folded
    rf"{_WHAT}(?:bjd|btjd|bkjd|bmjd|mbjd){_WHEN}|barytime|barycentric_(?:jd|julian_date)",
    rf"{_WHAT}(?:hjd|hmjd|mhjd){_WHEN}|jd_?hel(?:io)?{_WHEN}|hel(?:io(?:centric)?)?_(?:jd|julian_date){_WHEN}"
    r"|fecha_j_helio\w*",
    rf"times?{_WHEN}|time_(?:s|sec|seconds|h|hours|min|bp|rp)|time[br]p|g_transit_time|[br]p_obs_time",
    rf"{_WHAT}(?:g?jd|jdgeo|mjd|rjd){_WHEN}|(?:modified_)?julian_?(?:date|day){_WHEN}|fecha_j\w*",
    r"t|tmid|t_?obs|obs_?time|obs_?mjd|mjdobs|days?|zeit|tiempo|tempo|temps|zaman",
    r"(?:utc?_|obs_|observation_|calendar_)?date(?:_?(?:time|obs|utc?))*|timestamp|utc?|datum|fecha|epoch|year",
)
PHASE = r"(?:orb(?:ital)?_?)?(?:phases?|phi|phs|fase|faz|evre)\d?"

BAND = r"[ubvrigzyjhk]|[ri]c|[br]p|ks|hp|kp|[bv]t|w[1-4]|z[gri]|t[bgr]|s[ugriz]|c[vr]"
BANDS_OR_AXES = ("z", "y")  # as whole names, these are bands only beside others, as in ugriz and uvby
_MAG = r"(?:mag|mags|magnitudes?|magnitud|magnitudine|helligkeit|kadir)"
_FLUX = r"(?:flux(?:es)?|flujo|fluss|intensity|counts?)"
_SORT = (
    r"(?:diff(?:erential)?|delta|d|rel(?:ative)?|norm(?:ali[sz]ed)?|cal(?:ibrated)?|inst(?:rumental)?|app(?:arent)?"
    r"|obs(?:erved)?|std|psf|ap(?:er(?:ture)?)?|average|mean|var|target|corr?(?:ected)?)"
)
# Any longer name with the word in it, such as "Normalized PDCSAP Flux", unless it is of something else.
_LOOSE = (
    r"(?!(?:\w+_)?(?:e|d|err\w*|sig\w*|unc\w*|snr|lim\w*|sky|bkg|background|comp\w*|ref\w*|ch(?:ec)?k\w*|zp|zero\w*"
    r"|model\w*|res\w*|flags?|l|[ck]\d*)(?:_|$))"
)
REVERSED = r"c1?_v|comp_var"  # comparison minus variable: a magnitude with the wrong sign


class Brightness(NamedTuple):
    pattern: str  # its group `band` names the band
    kind: Kind
    first_wins: bool = False  # several such columns are apertures of one star, the best first


BRIGHTNESS = (
    Brightness(r"rel_flux_t\d+", "flux", first_wins=True),  # AstroImageJ's targets; C2, C3, ... are comparison stars
    Brightness(r"tammag2", "mag"),  # SuperWASP, corrected
    Brightness(r"tamflux2", "flux"),
    Brightness(r"irm\d", "mag", first_wins=True),  # CDIPS, not detrended
    Brightness(r"v_c|v_c1|var_comp", "mag", first_wins=True),  # Muniwin: variable minus comparison
    Brightness(r"magpsf_corr", "mag"),  # ZTF alerts: the reference image's light added back
    Brightness(_MAG, "mag"),
    Brightness(rf"{_FLUX}(?:_(?:ppm|ppt|[mu]?jy|e_s))?", "flux"),
    Brightness(r"pdcsap_flux|ap_corr_flux|dtr_flux|fcor", "flux", first_wins=True),
    Brightness(r"sap_flux|ap_raw_flux|corr_flux", "flux", first_wins=True),
    Brightness(r"raw_flux|fraw|flux_raw", "flux", first_wins=True),
    Brightness(r"(?:kspsap|det|sys_rm)_flux(?:_sml|_lag)?", "flux", first_wins=True),
    Brightness(rf"{_SORT}_?{_MAG}|{_MAG}_?{_SORT}|magcal_magdep|mag_auto(?:corr)?|source_amag_t1|delta_m", "mag"),
    Brightness(rf"{_SORT}_?{_FLUX}|{_FLUX}_?{_SORT}|[mu]jy|fnorm|nflux|forcediffimflux", "flux"),
    Brightness(rf"(?P<band>{BAND})_?(?:transit_|band_)?{_MAG}|{_MAG}_?(?P<band2>{BAND})", "mag"),
    Brightness(rf"(?P<band>{BAND})_?(?:transit_|band_)?{_FLUX}|{_FLUX}_?(?P<band2>{BAND})", "flux"),
    Brightness(rf"{_MAG}_?\d+", "mag"),
    Brightness(rf"{_FLUX}_?\d+", "flux"),
    Brightness(r"rel_flux_t1_d?f?n?", "flux", first_wins=True),  # AstroImageJ's normalised and detrended copies
    Brightness(r"(?P<band>w[1-4])mpro(?:_ep)?", "mag"),  # WISE
    Brightness(r"(?:tfa|pca)\d", "mag", first_wins=True),
    Brightness(r"(?:ifl\d|source_sky_t1)", "flux", first_wins=True),
    Brightness(r"m", "mag"),
    Brightness(r"(?:d|delta_?)?(?P<band>[ubvrigjhk]|[ri]c|[br]p|hp)", "mag"),
    Brightness(r"dm", "mag"),
    Brightness(rf"{_LOOSE}(?:\w+_)?{_MAG}(?:_\w+)?", "mag"),
    Brightness(rf"{_LOOSE}(?:\w+_)?{_FLUX}(?:_\w+)?", "flux"),
    Brightness(REVERSED, "mag", first_wins=True),  # last, since C_V may also be the comparison star in V
)

ERROR = r"e|err|errs|errors?|erro|sig|sigmas?|unc|uncert(?:ainty)?|std|stdev|sd|rms|s1|fehler|hata|yerr|dy"
# The error of the column `{}`; those after these are rewritings of its key.
ERROR_OF = (
    *("{}_err", "{}err", "{}_error", "{}error", "{}_errors", "{}_unc", "{}unc", "{}_uncertainty", "{}_sigma", "{}_sig"),
    *("{}sig", "e_{}", "e{}", "err_{}", "err{}", "error_{}", "sigma_{}", "sig_{}", "sig{}", "s{}", "d{}", "d_{}"),
    "{}_e",
)
ERROR_REWRITES = (
    (r"_flux$", "_err"),
    (r"^mag_(\d)$", r"mer_\1"),
    (r"^(?:irm|tfa|pca)(\d)$", r"ire\1"),
    (r"^ifl(\d)$", r"ife\1"),
    (r"^(rel_flux|source_amag|mag|flux)_(\w+)$", r"\1_err_\2"),
    (r"^(mag|flux)_?(\w+)$", r"\1err_\2"),
    (r"^(?:mag|flux)_?(\w+)$", r"err_\1"),
    (r"^(\w+?)_?(?:mag|flux)$", r"\1_err"),
    (r"^(\w+?)_?(?:mag|flux)$", r"\1err"),
    (r"^mag(?:nitude)?$", "merr"),
    (r"^magnitude$", "mag_err"),
    (r"^magnitude$", "magerr"),
    (r"^\w*flux$", "ferr"),
    (r"^(?:norm|rel|raw|corr)\w*_flux$", "flux_err"),
    (r"^(?:norm|rel|raw|corr)\w*_flux$", "flux_error"),
    (r"^(\w+?)_magnitude\w*$", r"\1_error"),
    (r"^magpsf(_corr)?$", r"sigmapsf\1"),
    (r"^mag_autocorr$", "magerr_auto"),
    (r"mpro", "sigmpro"),
)
WEIGHT = r"w|wt|wgt|weights?"
BAND_COLUMN = (
    *("band", "filter", "filt", "filtercode", "filter_code", "passband", "bandpass", "phot_filter", "filtro"),
    *("filter_name", "filterid", "filter_id", "fid", "flt"),
    *("bands", "filters", "band_name", "bandname", "filtername", "filter_band", "photometric_band", "phot_band"),
    *("fltr", "filtre", "banda"),
)
SEGMENT = ("quarter", "sector", "campaign", "camera", "segment")
STAR = (
    *("star", "star_name", "starname", "starid", "star_id", "name", "object", "object_name", "target", "source_id"),
    *("object_id", "objectid", "objid", "asas_sn_id", "masterid", "tic", "ticid", "tic_id", "kic", "kepid", "id"),
    *("sourceid", "source_name", "target_name", "target_id", "targetid", "obj", "obj_id", "obj_name", "objname"),
    *("designation", "varname", "var_name", "kic_id", "epic", "epic_id", "gaia_id", "ogle_id", "main_id"),
)
RA, DEC = ("ra", "ra_deg", "raj2000"), ("dec", "decl", "dec_deg", "dej2000")
EXPOSURE = ("exptime", "exposure", "exp_time", "texp")
FLAG = ("flag", "flags", "quality")
MORE_FLAGS = ("qual", "quality_flag", "bad", "good", "mask", "rejected", "outlier", "detected")  # warned of, as those
# Numbers that come beside photometry, and are never it.
OTHER = (
    r"a_?i?r?_?mass|am|secz|de|fwhm|seeing|sky|bkg|background|limit|frame|index|idx|n|no|nr|row|recno|cycle|"
    r"cadenceno|sap_quality|timecorr|helcor|altitude|alt|temp\w*|rv\w*|vrad\w*|velocity|radial_velocity|unnamed_\d+"
)

_TIMES = [re.compile(pattern) for pattern in (*TIMES, PHASE)]
_BRIGHTNESS = [re.compile(entry.pattern) for entry in BRIGHTNESS]
_NOT_VALUE = re.compile("|".join((ERROR, WEIGHT, OTHER, *BAND_COLUMN, *SEGMENT, *STAR, *RA, *DEC, *EXPOSURE, *FLAG)))
PHASE_RANK = len(TIMES)


@lru_cache(maxsize=4096)
def time_rank(key: str) -> int | None:
    """How good a time axis a column of this name is, 0 being best; `PHASE_RANK` for phases."""
    # A long run of digits would make the patterns backtrack, and any digits match alike.
    key = re.sub(r"\d+", "0", key[:40])
    return next((rank for rank, pattern in enumerate(_TIMES) if pattern.fullmatch(key)), None)


@lru_cache(maxsize=4096)
def brightness_of(key: str) -> tuple[int, str | None] | None:
    """The entry of `BRIGHTNESS` that a name matches, and the band that it mentions."""
    for rank, pattern in enumerate(_BRIGHTNESS):
        if match := pattern.fullmatch(key):
            return rank, next(filter(None, match.groups()), None)
    return None


def is_known(key: str) -> bool:
    """Whether a name says anything about its column."""
    return time_rank(key) is not None or brightness_of(key) is not None or bool(_NOT_VALUE.fullmatch(key))
