from django.contrib import admin
from django.urls import include, path

from ebportal.api_docs import api_docs
from ebportal.health import healthz
from ebportal.monitoring import MetricsView, status_page
from ebportal.personal_data.views import delete_page
from submissions.views.wanted import wanted_page

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("metrics", MetricsView.as_view(), name="metrics"),
    path("status/", status_page, name="status"),
    path("", include("submissions.views.trials")),
    path("", include("submissions.views.contribute.urls")),
    path("api/", api_docs, name="api-docs"),
    path("api/v1/", include("ebportal.api")),
    path("accounts/delete/", delete_page, name="delete-account"),
    path("accounts/", include("accounts.urls")),
    path("", include("catalogue.urls")),
    path("", include("classifier.urls")),
    path("wanted/", wanted_page, name="wanted"),
    path("review/", include("submissions.views.review.urls")),
    path("admin/", admin.site.urls),
]
