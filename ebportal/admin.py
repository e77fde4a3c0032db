"""Django's admin, for operators: they manage accounts, and look at everything else.

Other rows change only through the portal's own pages, whose rules keep stars, splits and history in step.
"""

from functools import cached_property
from typing import Any

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.auth.admin import Group  # type: ignore[attr-defined]  # which also registers it
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.access import signed_in
from accounts.models import User
from catalogue.models import Release
from classifier.models import ModelVersion, TrainingRun
from ebportal.personal_data.deletion import delete_account
from submissions.claims import CLAIM_FIELDS
from submissions.models import Batch, Review, Star, Submission
from submissions.stars import name_key
from submissions.withdrawal import withdraw, withdraw_batch

admin.site.site_header = admin.site.site_title = "ebportal administration"
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.unregister(Group)  # roles take their place


class FirstThousand(Paginator[Any]):
    """Counting a large table is slow. Filters and search reach what lies beyond."""

    @cached_property
    def count(self) -> int:
        return len(self.object_list.values_list("pk")[:1000])  # type: ignore[attr-defined]


class Listed(admin.ModelAdmin[Any]):
    paginator, list_per_page, ordering, sortable_by = FirstThousand, 25, ["-id"], ()
    show_full_result_count, show_facets = False, admin.ShowFacets.NEVER

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(Listed):
    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(User)
class Users(Listed):
    list_display = ["username", "email", "role", "is_active", "stored_bytes", "date_joined"]
    list_filter, search_fields = ["role", "is_active"], ["username", "email", "credit_name"]
    readonly_fields = ["username", "email", "stored_bytes", "date_joined", "last_login"]
    fields = [*readonly_fields, "credit_name", "role", "quota_bytes", "is_active", "vouched"]
    actions = ["delete_closed"]

    @admin.action(description="Delete the selected inactive accounts, with all that they handed in")
    def delete_closed(self, request: HttpRequest, users: QuerySet[User]) -> None:
        """Making an account inactive first is the confirmation."""
        closed = list(users.filter(is_active=False))
        for user in closed:
            delete_account(user)
        self.message_user(request, f"{len(closed)} of the selected accounts were inactive, and are being deleted.")


@admin.register(Submission)
class Submissions(ReadOnly):
    list_display = ["id", "name", "contributor", "status", "morphology", "label", "created"]
    list_filter, search_fields, search_help_text = ["status"], ["name_key"], "The star's whole name."
    # No prediction: an admin is a curator too, and must not see a held-out star's pre-label.
    fields = ["contributor", "batch", "star", "status", "stage", "attempts", "error", "label", *CLAIM_FIELDS]
    actions = ["take_back"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Submission]:
        return super().get_queryset(request).defer("search").prefetch_related("contributor")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        return queryset.filter(name_key=name_key(search_term)) if search_term else queryset, False

    @admin.action(description="Withdraw the selected submissions")
    def take_back(self, request: HttpRequest, submissions: QuerySet[Submission]) -> None:
        for submission in submissions:
            withdraw(submission, by=signed_in(request))


@admin.register(Batch)
class Batches(ReadOnly):
    list_display = ["id", "name", "contributor", "state", "total", "created"]
    list_filter, list_select_related, exclude = ["state"], ["contributor"], ["file"]
    actions = ["take_back"]

    @admin.action(description="Withdraw the selected batches")
    def take_back(self, request: HttpRequest, batches: QuerySet[Batch]) -> None:
        for batch in batches:
            withdraw_batch(batch, by=signed_in(request))


@admin.register(Review)
class Reviews(ReadOnly):
    list_display = ["id", "submission_id", "curator", "decision", "morphology", "way", "created"]
    list_select_related = ["curator"]


admin.site.register(Star, ReadOnly, list_display=["id", "name", "public", "morphology", "evidence", "split"])
admin.site.register(ModelVersion, ReadOnly, list_display=["id", "active", "damaged", "created"], exclude=["archive"])
admin.site.register(
    TrainingRun, ReadOnly, list_display=["id", "status", "promoted", "created"], exclude=["manifest", "folds"]
)
admin.site.register(Release, ReadOnly, list_display=["id", "number", "status", "created"], exclude=["archive"])
