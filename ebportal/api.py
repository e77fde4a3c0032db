"""The addresses of the REST API."""

from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter

from accounts.api import TokenViewSet
from catalogue.api.releases import ReleaseViewSet, ReleaseZip
from catalogue.api.stars import ConeSearch, StarsCsv, StarsVOTable, StarViewSet
from classifier.api import ModelViewSet, ScheduleView, TrainingRunViewSet
from ebportal.monitoring import StatusView
from ebportal.personal_data.views import AccountExport, AccountView
from submissions.api.batches import BatchViewSet
from submissions.api.curves import CurveDownload, PlotData
from submissions.api.files import CurveImage, UploadFile
from submissions.api.submissions import SubmissionViewSet
from submissions.api.trials import TrialViewSet
from submissions.api.wanted import WantedView

router = SimpleRouter()
router.register("trials", TrialViewSet, "trial")
router.register("tokens", TokenViewSet, "token")
router.register("batches", BatchViewSet, "batch")
router.register("submissions", SubmissionViewSet, "submission")
router.register("stars", StarViewSet, "star")
router.register("models", ModelViewSet, "model")
router.register("training-runs", TrainingRunViewSet, "training-run")
router.register("releases", ReleaseViewSet, "release")

app_name = "api"
urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("account/", AccountView.as_view(), name="account"),
    path("account/export/", AccountExport.as_view(), name="account-export"),
    path("status/", StatusView.as_view(), name="status"),
    path("submissions/<int:pk>/curves/<int:index>/image.png", CurveImage.as_view(), name="curve-image"),
    path("submissions/<int:pk>/curves/<int:index>/<str:form>", CurveDownload.as_view(), name="curve-download"),
    path("submissions/<int:pk>/plots/", PlotData.as_view(), name="plot-data"),
    path("submissions/<int:pk>/uploads/<int:upload>/", UploadFile.as_view(), name="upload-file"),
    path("", include("submissions.api.review_urls")),
    path("stars.csv", StarsCsv.as_view(), name="stars-csv"),
    path("stars.vot", StarsVOTable.as_view(), name="stars-votable"),
    path("cone-search", ConeSearch.as_view(), name="cone-search"),
    path("releases/<int:pk>/release.zip", ReleaseZip.as_view(), name="release-zip"),
    path("training-schedule/", ScheduleView.as_view(), name="training-schedule"),
    path("wanted/", WantedView.as_view(), name="wanted"),
    *router.urls,
]
