from django.urls import path

from catalogue import views

urlpatterns = [
    path("stars/", views.catalogue, name="catalogue"),
    path("stars/<int:pk>/", views.star, name="star"),
    path("releases/", views.releases, name="releases"),
    path("releases/new/", views.make_release, name="make-release"),
    path("releases/<int:pk>/", views.release, name="release"),
]
