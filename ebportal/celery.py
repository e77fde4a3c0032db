"""The Celery app."""

from celery import Celery
from kombu.transport.sqlalchemy import Transport

# The SQLite broker is polled. Its interval cannot be a transport option: those all go to SQLAlchemy's engine.
Transport.polling_interval = 0.05

app = Celery("ebportal")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
