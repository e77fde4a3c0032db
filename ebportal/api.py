"""The addresses of the REST API."""

from django.urls import path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from submissions.api.files import CurveImage, UploadFile
from submissions.api.reviews import Reviews
from submissions.api.submissions import SubmissionViewSet

router = SimpleRouter()
router.register("submissions", SubmissionViewSet, "submission")

app_name = "api"
urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("submissions/<int:pk>/curves/<int:index>/image.png", CurveImage.as_view(), name="curve-image"),
    path("submissions/<int:pk>/uploads/<int:upload>/", UploadFile.as_view(), name="upload-file"),
    path("submissions/<int:pk>/reviews/", Reviews.as_view(), name="reviews"),
    *router.urls,
]
