"""The demo portal's accounts and synthetic binaries. They take the same way as real ones."""

from collections.abc import Callable

import numpy as np
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.crypto import salted_hmac

from accounts.enrolment import enrol
from accounts.models import Role, User
from lightcurves.synthetic import BANDS, binary
from submissions.intake import store, submit
from submissions.lookalikes import forget_confirmed
from submissions.models import Decision, Evidence, Stage, Status, Submission

STARS = 300
REVIEWED = 200
CLASSES = ("C", "SD", "D")


def password() -> str:
    return salted_hmac("demo", "password").hexdigest()[:10]


def fill(*, say: Callable[[str], object]) -> None:
    if User.objects.exists():
        return
    from submissions.ingest import ingest_waiting
    from submissions.prelabel import prelabel_waiting
    from submissions.review import decide

    say(f"Simulating, reading and pre-labelling {STARS} synthetic binaries. This takes about half a minute, once.")
    with transaction.atomic():  # an interrupted first start leaves no half of a demo
        users = {role: enrol(role.value, role=role, password=password()) for role in Role}
        rng = np.random.default_rng(0)
        for numbers in (range(REVIEWED), range(REVIEWED, STARS)):
            for number in numbers:
                _contribute(rng, number, users[Role.CONTRIBUTOR])
            while ingest_waiting(Stage.INGEST) or prelabel_waiting():
                pass
            if REVIEWED not in numbers:
                for waiting in Submission.objects.filter(status=Status.IN_REVIEW).order_by("id"):
                    decide(waiting, by=users[Role.CURATOR], decision=Decision.ACCEPT, morphology=waiting.morphology)
                forget_confirmed()


def _contribute(rng: np.random.Generator, number: int, contributor: User) -> None:
    """Every eighth waiting star gets a wrong claim, so that a curator has something to find."""
    band = str(rng.choice(list(BANDS)))
    star = binary(rng, CLASSES[number % 3], points=int(rng.integers(200, 600)), band=band)
    wrong = number >= REVIEWED and number % 8 == 0
    assert star.curve.error is not None
    points = zip(star.curve.time, star.curve.value, star.curve.error, strict=True)
    table = "# Synthetic\nHJD,mag,error\n" + "".join(f"{t:.5f},{mag:.4f},{error:.4f}\n" for t, mag, error in points)
    submission = Submission(
        contributor=contributor,
        synthetic=True,
        name=f"Synthetic {number + 1:03}",
        ra=rng.uniform(0, 360),
        dec=float(np.degrees(np.arcsin(rng.uniform(-1, 1)))),
        period=float(f"{star.period:.7g}"),
        morphology=CLASSES[(number + wrong) % 3],
        evidence=Evidence.INSPECTED if wrong else Evidence.MODELLED,
        reference="Simulated from Roche geometry",
    )
    submit(submission, [store(ContentFile(table.encode(), f"synthetic-{number + 1:03}.csv"), options={"band": band})])
