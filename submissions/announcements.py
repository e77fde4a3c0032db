"""The job that tells contributors of decisions.

Reviews become a letter, and are marked, in one transaction; the letter stays until the mail server has taken it. So
no crash or outage loses a decision, and none gets into two letters.
"""

import logging
from collections import Counter
from datetime import timedelta
from email.utils import make_msgid
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Max, Min
from django.template.loader import render_to_string
from django.utils import timezone

from accounts.models import User
from jobs import leases
from submissions.models import Batch, Decision, Letter, Morphology, Review, Status, Submission

log = logging.getLogger(__name__)

GRACE = timedelta(minutes=2)  # for an undo, and for the curator's next decision to join the same letter
PATIENCE = timedelta(days=1)  # how long the first decisions wait for the rest of their batch
MAX_TRIES = 50  # about two days
LISTED = 50
OUTCOMES: dict[str, str] = {
    Decision.ACCEPT: Status.ACCEPTED,
    Decision.SETTLE: Status.ACCEPTED,
    Decision.REJECT: Status.REJECTED,
    Decision.RETURN: Status.NEEDS_INPUT,
}
ORDER = ("returned", "rejected", "taken back", "accepted")  # what needs the contributor comes first


def comment_for_contributor(submission: Submission) -> str:
    """The curator's words on the decision that stands. A note on deferring is for the next curator alone."""
    review = submission.review
    return review.comment if review and OUTCOMES.get(review.decision) == submission.status else ""


def announce_waiting() -> bool:
    """Write one letter that is due, and send one. False if there was nothing to do."""
    return _write_one() | _send_one()


def _write_one() -> bool:
    now = timezone.now()
    groups = Review.objects.filter(announced=False).values_list("submission__contributor", "submission__batch")
    for contributor, batch_id, first, last in groups.annotate(Min("created"), Max("created")):
        if last < now - GRACE or first < now - PATIENCE:
            batch = Batch.objects.get(pk=batch_id) if batch_id else None
            if batch is None or first < now - PATIENCE or not _is_open(batch):
                _write(User.objects.filter(pk=contributor).first(), batch)
                return True
    return False


def _is_open(batch: Batch) -> bool:
    undecided = batch.submissions.filter(status__in=(Status.PROCESSING, Status.IN_REVIEW))
    return batch.state == Batch.State.UNPACKING or undecided.exists()


@transaction.atomic
def _write(contributor: User | None, batch: Batch | None) -> None:
    due = Review.objects.filter(announced=False, created__lt=timezone.now() - GRACE)
    due = due.filter(submission__contributor=contributor, submission__batch=batch)
    about = [f"submission__{name}" for name in ("name", "status", "review")]
    reviews = list(
        due.select_for_update(of=["self"])  # a second worker waits here, and then finds them marked
        .order_by("id")
        .values(
            "id", "submission", "decision", "morphology", "comment", "undoes__decision", "undoes__announced", *about
        )
    )
    for start in range(0, len(reviews), 900):
        Review.objects.filter(pk__in=[review["id"] for review in reviews[start : start + 900]]).update(announced=True)
    latest = {review["submission"]: news for review in reviews if (news := _news(review))}
    items = sorted(latest.values(), key=lambda news: ORDER.index(news["outcome"]))
    if not (items and contributor and contributor.email and contributor.is_active):
        return
    tally = ", ".join(f"{count:,} {outcome}" for outcome, count in Counter(news["outcome"] for news in items).items())
    if batch:
        subject = f"Your batch {batch}: {tally}"
    else:
        subject = f"{items[0]['name']}: {items[0]['outcome']}" if len(items) == 1 else f"Your submissions: {tally}"
    context = {"items": items[:LISTED], "more": len(items[LISTED:]), "batch": batch, "portal": settings.PORTAL_URL}
    Letter.objects.create(
        recipient=contributor,
        message_id=make_msgid(domain=urlsplit(settings.PORTAL_URL).hostname),
        subject=" ".join(f"[ebportal] {subject}".split())[:400],
        body=render_to_string("contribute/decisions.txt", context | {"contributor": contributor}),
    )


def _news(review: dict[str, Any]) -> dict[str, Any] | None:
    """A decision that still stands, or the undoing of one that the contributor has been told of."""
    status = review["submission__status"]
    news = {"id": review["submission"], "name": review["submission__name"] or f"Submission {review['submission']}"}
    if review["id"] == review["submission__review"] and OUTCOMES.get(review["decision"]) == status:
        label = Morphology(review["morphology"]).label if review["morphology"] else ""
        outcome = "returned" if status == Status.NEEDS_INPUT else status
        return news | {"outcome": outcome, "label": label, "comment": review["comment"]}
    if review["undoes__announced"] and review["undoes__decision"] in OUTCOMES and status != Status.WITHDRAWN:
        comment = f"The earlier decision no longer holds. Its state is now: {Status(status).label}."
        return news | {"outcome": "taken back", "comment": comment}
    return None


def _send_one() -> bool:
    claimed = leases.claim(Letter.objects.order_by("id").select_related("recipient"))
    if not claimed:
        return False
    letter = claimed[0]
    # A worker killed just after the server took a letter repeats it; by its id, mail programs show it once.
    headers = {"Message-ID": letter.message_id, "Auto-Submitted": "auto-generated"}
    with leases.working_on(claimed, at_most=timedelta(minutes=5)):
        try:
            EmailMessage(letter.subject, letter.body, to=[letter.recipient.email], headers=headers).send()
        except (OSError, ValueError) as error:
            log.warning("A mail to user %s was not sent, at try %s: %s", letter.recipient_id, letter.attempts, error)
            if letter.attempts < MAX_TRIES:
                pause = timedelta(minutes=min(2**letter.attempts, 60))
                leases.held(letter).update(lease=None, leased_until=timezone.now() + pause)
                return True
    letter.delete()
    return True
