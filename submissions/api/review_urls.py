"""The curators' addresses in the API."""

from django.urls import path
from rest_framework.routers import SimpleRouter

from submissions.api import curation, queue, reviews

router = SimpleRouter()
router.register("queue", queue.QueueViewSet, "queue")

urlpatterns = [
    path("dashboard/", queue.Dashboard.as_view(), name="dashboard"),
    path("submissions/<int:pk>/reviews/", reviews.Reviews.as_view(), name="reviews"),
    path("submissions/<int:pk>/ephemeris/", reviews.Refold.as_view(), name="refold"),
    path("reviews/<int:pk>/undo/", reviews.Undo.as_view(), name="undo"),
    path("batches/<int:pk>/sample/", curation.BatchSample.as_view(), name="batch-sample"),
    path("batches/<int:pk>/accept/", curation.BatchAcceptance.as_view(), name="batch-accept"),
    path("disputes/", curation.Disputes.as_view(), name="disputes"),
    path("stars/<int:pk>/settle/", curation.Settlement.as_view(), name="settle"),
    path("stars/<int:pk>/merges/", curation.Merges.as_view(), name="merges"),
    path("stars/<int:pk>/merges/candidates/", curation.MergeCandidates.as_view(), name="merge-candidates"),
    *router.urls,
]
