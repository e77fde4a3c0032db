from submissions.models.batch import Batch
from submissions.models.labels import Evidence, Morphology, Split
from submissions.models.photometry import LightCurve, Upload
from submissions.models.prediction import Prediction
from submissions.models.review import Decision, Review
from submissions.models.star import Alias, Star
from submissions.models.submission import Lane, Stage, Status, Submission

__all__ = [
    "Alias",
    "Batch",
    "Decision",
    "Evidence",
    "Lane",
    "LightCurve",
    "Morphology",
    "Prediction",
    "Review",
    "Split",
    "Stage",
    "Star",
    "Status",
    "Submission",
    "Upload",
]
