from django.contrib import admin
from django.urls import include, path

from ebportal.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("api/v1/", include("ebportal.api")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]
