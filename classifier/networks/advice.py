"""What to try first in Wilson-Devinney or PHOEBE, and when to be wary of an answer."""

import re

from classifier.networks.answers import ranked
from lightcurves.ephemeris import centred
from lightcurves.folding import Folded
from lightcurves.notices import Notice

WORTH_TRYING = 0.05  # a class's probability
NEAR_CONTACT = 0.4  # probability
SHALLOWEST = 0.04
PERIODS = 0.15, 300.0  # days
# Filters beyond the optical. Case tells infrared J, H, K and Y from Strömgren's and the surveys' lower-case letters.
NOT_OPTICAL = re.compile(r"(?:^|[\s_./-])(?:[JHKY]|Ks|K_s|W[1-4]|IRAC\d?|[FNfn]?(?:UV|uv)\w*|U|u'?|[Xx]-?ray)$")

DETACHED = "Detached: Wilson-Devinney mode 2; in PHOEBE, the default binary with both radii free."
CONTACT = "Contact: Wilson-Devinney mode 3; in PHOEBE, default_binary(contact_binary=True)."
FILLERS = {
    5: "Semi-detached, with the star in front at phase 0 filling its lobe: Wilson-Devinney mode 5; "
    "in PHOEBE, add_constraint('semidetached', 'secondary').",
    4: "Semi-detached, with the star eclipsed at phase 0 filling its lobe: Wilson-Devinney mode 4; "
    "in PHOEBE, add_constraint('semidetached', 'primary').",
}


def _semi_detached(fold: Folded | None) -> list[str]:
    """Both modes, since the class does not say which star fills its lobe; the curve may hint at it."""
    # Most often it is the cooler star, in front at the deeper minimum. A given epoch may put the other minimum at 0.
    turned = fold and abs(centred(fold.display_shift + fold.other_minimum)) < abs(centred(fold.display_shift))
    likelier, other = (4, 5) if turned else (5, 4)
    if fold and fold.quality.primary_width < 0.3 and fold.quality.secondary_depth < 0.5 * fold.quality.primary_depth:
        hint = f"One narrow eclipse far deeper than the other points to a cool star filling its lobe (mode {likelier})."
    else:
        hint = "Nothing here says which star fills its lobe: fit modes 4 and 5, and compare their residuals."
    return [FILLERS[likelier], FILLERS[other], hint]


def advise(probabilities: dict[str, float], fold: Folded | None, *, near_contact: bool = False) -> tuple[str, ...]:
    """Sentences, the likeliest geometry first. Phases are those that are shown and exported."""
    sentences = []
    for name in ranked(probabilities):
        if near_contact or probabilities[name] >= WORTH_TRYING:
            sentences += _semi_detached(fold) if name == "SD" else [CONTACT if name == "C" else DETACHED]
    if fold and fold.quality.usable:
        quality = fold.quality
        if quality.secondary_seen and abs(quality.secondary_phase - 0.5) > 0.01 + quality.secondary_width / 6:
            late = quality.secondary_phase
            sentences.append(f"The shallower eclipse comes {late:.3f} cycles after the deeper: free the eccentricity.")
        if abs(quality.maxima_difference) > max(0.01, 12 * quality.scatter / quality.points**0.5):
            sentences.append("The two maxima differ in height (the O'Connell effect): expect to need a spot.")
    return tuple(sentences)


def cautions(fold: Folded, *, near_contact: bool) -> list[Notice]:
    """Warnings that leave the answer standing."""
    unchecked = []
    if fold.band and NOT_OPTICAL.search(fold.band):
        unchecked.append(f"bands outside the optical, such as {fold.band}")
    if fold.period and not PERIODS[0] < fold.period < PERIODS[1]:
        unchecked.append(f"periods outside {PERIODS[0]:g} to {PERIODS[1]:g} days")
    if fold.quality.primary_depth < SHALLOWEST:
        unchecked.append(f"eclipses less than {SHALLOWEST:.0%} deep")
    notices = []
    if unchecked:
        notices.append(Notice("unchecked_data", f"The model was never checked on {' or on '.join(unchecked)}."))
    if near_contact:
        message = "The stars may be near contact, where a light curve alone hardly separates the three classes."
        notices.append(Notice("near_contact", message))
    return notices
