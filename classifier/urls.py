from django.urls import path

from classifier import views

urlpatterns = [
    path("models/", views.models, name="models"),
    path("models/<int:pk>/", views.model, name="model"),
    path("models/<int:pk>/report/", views.report, name="model-report"),
    path("models/<int:pk>/activate/", views.activate, name="activate-model"),
    path("training-runs/", views.training_runs, name="training-runs"),
    path("training-runs/new/", views.start_run, name="start-run"),
    path("training-runs/schedule/", views.reschedule, name="reschedule"),
    path("training-runs/<int:pk>/", views.training_run, name="training-run"),
    path("training-runs/<int:pk>/cancel/", views.cancel_run, name="cancel-run"),
]
