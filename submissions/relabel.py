"""After a change of model, the waiting submissions are pre-labelled again, and then the accepted ones."""

from classifier.models import ModelVersion
from submissions.models import Lane, Stage, Status, Submission


def requeue_outdated(*, limit: int = 2000) -> None:
    """Have the active model label, in the background, what an earlier one labelled.

    It is asked about accepted submissions too, since those that it confidently disputes get a second look.
    """
    if Submission.with_trials.filter(stage=Stage.PREDICT, lane=Lane.BACKGROUND).exists():
        return
    earlier = list(ModelVersion.objects.filter(active=False, activated__isnull=False).values_list("pk", flat=True))
    for status in (Status.IN_REVIEW, Status.ACCEPTED):
        outdated = Submission.objects.filter(status=status, stage="", predicted_by__in=earlier)
        ids = list(outdated.values_list("pk", flat=True)[:limit])
        if outdated.filter(pk__in=ids).update(stage=Stage.PREDICT, lane=Lane.BACKGROUND):
            return
