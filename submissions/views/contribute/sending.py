"""The form, for a new submission and for mending one."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import signed_in
from accounts.adapter import RESUME
from lightcurves import LightCurveError
from lightcurves.limits import MAX_BYTES
from lightcurves.manifest import parse_position
from submissions.announcements import comment_for_contributor
from submissions.claims import CLAIM_FIELDS
from submissions.drafts import carried, drop, find_waiting, hold
from submissions.familiar import suggest_stars
from submissions.intake import MAX_FILES, check_files, discard, submit
from submissions.mending import MENDABLE, mend
from submissions.models import Submission, Upload
from submissions.views.contribute.files import Listed, gather, listed
from submissions.views.contribute.forms import ContributionForm


@login_not_required
def contribute(request: HttpRequest) -> HttpResponse:
    """Open to visitors only to lead them through signing in or up, and back here with their trial."""
    if not request.user.is_authenticated:
        request.session[RESUME] = request.get_full_path()
        waiting = " Your files and ephemeris will be waiting." if "trial" in request.GET else ""
        messages.info(request, f"Sign in or sign up to contribute, so that you get the credit.{waiting}")
        return redirect_to_login(request.get_full_path())
    user = signed_in(request)
    request.session.pop(RESUME, None)
    if request.method == "POST":
        return _receive(request, Submission(contributor=user), [], lambda form, new: submit(form.checked(), new))
    trial = find_waiting(request.GET.get("trial", ""), user)
    if "trial" in request.GET and not trial:
        messages.warning(request, "That result has expired or was deleted. Choose its files again.")
    star = {name: request.GET[name] for name in ("name", "ra", "dec") if name in request.GET}
    return _show(request, ContributionForm(initial=star | (carried(trial) if trial else {})), [], trial)


def mend_in_full(request: HttpRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    submission = get_object_or_404(Submission, pk=pk, contributor=user)
    if request.method != "POST":
        if submission.status not in MENDABLE:
            return redirect("submission", pk)
        return _show(request, ContributionForm(instance=submission), listed(submission.uploads.all()), None)
    own = listed(submission.uploads.all(), request.POST)

    def save(form: ContributionForm, new: Sequence[Upload]) -> Submission:
        return mend(
            submission,
            by=user,
            claim={name: form.cleaned_data[name] for name in CLAIM_FIELDS},
            options={file.upload.pk: file.options for file in own},
            add=new,
            remove=[file.upload.pk for file in own if not file.kept],
        )

    return _receive(request, submission, own, save)


def _receive(
    request: HttpRequest,
    submission: Submission,
    own: list[Listed],
    save: Callable[[ContributionForm, Sequence[Upload]], Submission],
) -> HttpResponse:
    """Save what was sent; or show it all again, with the new files held in a draft."""
    new = gather(request)
    files = [file.upload for file in own if file.kept] + new.uploads
    has_solution = any(upload.kind == Upload.Kind.SOLUTION for upload in files)
    form = ContributionForm(request.POST, instance=submission, has_solution=has_solution)
    try:
        check_files(files)
        if form.is_valid() and not new.errors:
            saved = save(form, new.uploads)
            if new.waiting and new.waiting.contributor_id:
                drop(new.waiting)
            return redirect("submission", saved.pk)
    except ValidationError as error:
        new.errors = new.errors or error.messages
    try:
        draft = hold(new.uploads, signed_in(request)) if new.uploads else None
    except ValidationError as error:
        discard(new.uploads)
        draft, new.errors = None, [*new.errors, *error.messages]
    for text in dict.fromkeys(new.errors):
        form.add_error(None, text)
    return _show(request, form, own, draft)


def _show(request: HttpRequest, form: ContributionForm, own: list[Listed], waiting: Submission | None) -> HttpResponse:
    user, submission = signed_in(request), form.instance
    files = own + listed(waiting.uploads.all() if waiting else [])
    context = {
        "form": form,
        "mended": submission if submission.pk else None,
        "asked": submission.error or comment_for_contributor(submission),
        "held": waiting.trial_key if waiting else "",
        "curves": [file for file in files if file.upload.kind != Upload.Kind.SOLUTION],
        "solutions": [file for file in files if file.upload.kind == Upload.Kind.SOLUTION],
        "limits": {"bytes": MAX_BYTES, "files": MAX_FILES, "room": user.quota_bytes - user.stored_bytes},
    }
    return render(request, "contribute/form.html", context, status=422 if form.errors else 200)


def known_stars(request: HttpRequest) -> HttpResponse:
    """Suggestions for what has been typed so far."""
    position = None
    with suppress(LightCurveError):
        position = parse_position(request.GET.get("ra", ""), request.GET.get("dec", ""))
    stars = suggest_stars(request.GET.get("name", "").replace("\0", "")[:200], position)
    return render(request, "contribute/known_stars.html", {"stars": stars})
