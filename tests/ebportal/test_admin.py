from django.contrib import admin as django_admin
from django.urls import reverse

from submissions.models import Submission


def test_every_list_and_row_opens(client, admin, submitted):
    submitted("C")
    client.force_login(admin)
    for model in django_admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert client.get(reverse(f"{name}_changelist")).status_code == 200
        for row in model.objects.all()[:1]:
            assert client.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200


def test_signing_in_goes_through_the_rate_limited_page(client, db):
    assert client.get("/admin/login/").url.startswith("/accounts/login/")


def test_an_operator_makes_a_curator(client, admin, contributor):
    client.force_login(admin)
    changes = {"role": "curator", "quota_bytes": 1, "is_active": "on"}
    client.post(reverse("admin:accounts_user_change", args=[contributor.pk]), changes)
    contributor.refresh_from_db()
    assert (contributor.is_curator, contributor.is_staff) == (True, False)


def test_an_operator_finds_and_withdraws_a_submission(client, admin, submitted):
    submission, other = submitted("C", name="W UMa"), submitted("D")
    client.force_login(admin)
    page = reverse("admin:submissions_submission_changelist")
    assert list(client.get(page, {"q": "w uma"}).context["cl"].result_list) == [submission]
    client.post(page, {"action": "take_back", "_selected_action": submission.pk})
    assert dict(Submission.objects.values_list("pk", "status")) == {submission.pk: "withdrawn", other.pk: "in_review"}
