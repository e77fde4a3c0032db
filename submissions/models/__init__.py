from submissions.models.batch import Batch, BatchRow
from submissions.models.curation import Figures, Merge, Sample
from submissions.models.download import Download
from submissions.models.labels import Evidence, Morphology, Split
from submissions.models.letter import Letter
from submissions.models.photometry import LightCurve, Upload
from submissions.models.prediction import Prediction
from submissions.models.queued import Reason
from submissions.models.review import Decision, Review, Way
from submissions.models.star import Alias, Star
from submissions.models.submission import Lane, Stage, Status, Submission

__all__ = [
    "Alias",
    "Batch",
    "BatchRow",
    "Decision",
    "Download",
    "Evidence",
    "Figures",
    "Lane",
    "Letter",
    "LightCurve",
    "Merge",
    "Morphology",
    "Prediction",
    "Reason",
    "Review",
    "Sample",
    "Split",
    "Stage",
    "Star",
    "Status",
    "Submission",
    "Upload",
    "Way",
]
