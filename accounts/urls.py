from django.urls import include, path

from accounts import views

urlpatterns = [
    path("first-admin/<slug:key>/", views.first_admin, name="first-admin"),
    path("profile/", views.profile, name="profile"),
    path("tokens/", views.new_token, name="new-token"),
    path("tokens/<slug:prefix>/revoke/", views.revoke, name="revoke-token"),
    path("", include("allauth.urls")),
]
