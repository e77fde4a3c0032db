"""One account's data, as a zip that is written while it is sent."""

import json
import stat
from collections.abc import Iterable, Iterator
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.db.models.fields.files import FieldFile
from django.utils import timezone
from pathvalidate import sanitize_filename
from stream_zip import ZIP_64, stream_zip

from accounts.api import ProfileSerializer
from accounts.models import User
from submissions.claims import CLAIM_FIELDS
from submissions.models import Review, Upload

_OUTCOME = ("id", "created", "batch", "status", "error", "used_period", "used_epoch", "label", "label_evidence")
_REVIEW = ("submission", "created", "decision", "morphology", "evidence", "comment")


def export(user: User) -> Iterable[bytes]:
    now = timezone.now()
    return stream_zip((name, now, stat.S_IFREG | 0o600, ZIP_64, content) for name, content in _members(user))


def _members(user: User) -> Iterator[tuple[str, Iterable[bytes]]]:
    account = ProfileSerializer(user).data | {
        "joined": user.date_joined,
        "last_sign_in": user.last_login,
        "addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "linked_accounts": list(SocialAccount.objects.filter(user=user).values("provider", "uid", "extra_data")),
    }
    uploads = Upload.objects.filter(submission__contributor=user)
    yield "account.json", [_json(account)]
    yield "submissions.jsonl", _lines(user.submissions.all(), *_OUTCOME, *CLAIM_FIELDS)
    yield "uploads.jsonl", _lines(uploads, "id", "submission", "kind", "name", "sha256", "options")
    yield "reviews-received.jsonl", _lines(Review.objects.filter(submission__contributor=user), *_REVIEW)
    yield "reviews-made.jsonl", _lines(user.reviews.all(), *_REVIEW)
    for upload in uploads.iterator():
        yield f"uploads/{upload.pk}/{_plain(upload.name)}", _content(upload.file)
    for batch in user.batches.exclude(file="").iterator():
        yield f"batches/{batch.pk}/{_plain(batch.name)}", _content(batch.file)


def _plain(name: str) -> str:
    return sanitize_filename(name, "_") or "file"


def _json(value: Any) -> bytes:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False).encode() + b"\n"


def _lines(rows: QuerySet[Any], *fields: str) -> Iterator[bytes]:
    return map(_json, rows.order_by("id").values(*fields).iterator())


def _content(file: FieldFile) -> Iterator[bytes]:
    with file.open("rb"):
        yield from file.chunks()
