from celery import shared_task

from classifier.reporting import write_wanted
from classifier.runs import request_due_run


@shared_task(name="classifier.schedule")
def schedule() -> None:
    request_due_run()


@shared_task(name="classifier.report")
def report() -> None:
    write_wanted()
