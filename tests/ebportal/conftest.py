from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from catalogue.releases.building import build_waiting
from classifier import gate
from classifier.models import ModelVersion, TrainingRun
from submissions.models import Batch
from submissions.review.sampling import draw_sample
from submissions.unpacking import unpack_waiting
from tests.classifier.test_gate import panel
from tests.conftest import api
from tests.synthetic import archive


@pytest.fixture
def world(submitted, work, model, shipped_row, contributor, curator, admin):
    """One of everything. Whatever is not accepted has "Secret" in its name."""
    public = submitted("D", name="Open star", ra=10, dec=10)
    review = api(curator).post(f"/api/v1/submissions/{public.pk}/reviews/", {"decision": "accept"}, format="json").data
    hidden = submitted("C", name="Secret star", notes="Secret notes", ra=10.1, dec=10)
    api(contributor).post("/api/v1/batches/", {"file": SimpleUploadedFile("Secret.zip", archive(2))})
    while unpack_waiting():
        pass
    work()
    draw_sample(Batch.objects.get(), by=curator)
    verdict = gate.decide(gate.Evidence(*[panel(0.8, 0.9)] * 3, eclipsing=(1, 1)))
    manifest = SimpleUploadedFile("manifest", b"\n")
    candidate = ModelVersion.objects.create(**shipped_row, parent=model)
    run = TrainingRun.objects.create(base=model, model=candidate, manifest=manifest, verdict=verdict)
    release = api(admin).post("/api/v1/releases/").data
    build_waiting()
    return SimpleNamespace(
        hidden=hidden,
        ids={
            "submissions": hidden.pk,
            "desk": hidden.pk,
            "queue": hidden.pk,
            "batches": Batch.objects.get().pk,
            "stars": public.star_id,
            "reviews": review["id"],
            "models": candidate.pk,
            "releases": release["id"],
            "training-runs": run.pk,
        },
    )
