"""After a change of model, the waiting submissions are pre-labelled again."""

from submissions.models import Lane, Stage, Status, Submission


def requeue_outdated(*, limit: int = 2000) -> None:
    """Have the active model label, in the background, what an earlier one labelled and no curator has decided."""
    if Submission.with_trials.filter(stage=Stage.PREDICT, lane=Lane.BACKGROUND).exists():
        return
    idle = Submission.objects.filter(status=Status.IN_REVIEW, stage="")
    outdated = list(idle.filter(prediction__model__active=False).values_list("pk", flat=True)[:limit])
    idle.filter(pk__in=outdated).update(stage=Stage.PREDICT, lane=Lane.BACKGROUND)
