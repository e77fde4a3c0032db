"""The files of a form: those that the portal has already, each with its fields, and those just chosen."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict

from accounts.access import signed_in
from submissions.drafts import copy_of, find_waiting
from submissions.intake import OPTION_LENGTH, OPTIONS, store
from submissions.models import Submission, Upload

READING = {
    "time": ("Column of times", "name or number"),
    "value": ("Column of brightness", "name or number"),
    "error": ("Column of errors", "or none"),
    "band_column": ("Column of bands", "or none"),
    "kind": ("Brightness is", "mag or flux"),
    "axis": ("Measured against", "time or phase"),
    "time_system": ("Its time system", "such as HJD"),
    "star": ("Star or sheet", "if it has several"),
}
EXPIRED = "The files that were held for this form have been sent already, or have expired. Choose them again."


@dataclass(frozen=True, slots=True)
class Listed:
    """A stored file as the form shows it."""

    upload: Upload
    options: dict[str, str]
    kept: bool = True

    @property
    def controls(self) -> list[tuple[str, str, str, str]]:
        return [(name, label, hint, self.options.get(name, "")) for name, (label, hint) in READING.items()]


@dataclass
class Gathered:
    """The form's new files, stored and not yet in the database; where some of them waited; and what went wrong."""

    waiting: Submission | None
    uploads: list[Upload] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def listed(uploads: Iterable[Upload], said: QueryDict | None = None) -> list[Listed]:
    """As they are stored, or as a form that was sent has changed them."""
    if said is None:
        return [Listed(upload, upload.options) for upload in uploads]
    return [
        Listed(
            upload,
            {name: _plain(said.get(f"{name}-{upload.pk}", upload.options.get(name, ""))) for name in OPTIONS},
            kept=str(upload.pk) not in said.getlist("remove"),
        )
        for upload in uploads
    ]


def gather(request: HttpRequest) -> Gathered:
    """A file that is refused does not cost the others."""
    key = request.POST.get("held", "")
    found = Gathered(find_waiting(key, signed_in(request)))
    if found.waiting:
        held = listed(found.waiting.uploads.all(), request.POST)
        found.uploads += [copy_of(file.upload, file.options) for file in held if file.kept]
    elif key:
        found.errors.append(EXPIRED)
    bands = iter(request.POST.getlist("band"))
    for name in ("file", "solution"):
        for file in request.FILES.getlist(name):
            options = {"band": _plain(next(bands, ""))} if name == "file" else {}
            try:
                found.uploads.append(store(file, options=options, solution=name == "solution"))
            except ValidationError as error:
                found.errors += error.messages
    return found


def _plain(text: str) -> str:
    """What the field's `maxlength` lets through."""
    return text.replace("\0", "").strip()[:OPTION_LENGTH]
