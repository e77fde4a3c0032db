from importlib import import_module

from django.apps import AppConfig


class PortalConfig(AppConfig):
    name = "ebportal"

    def ready(self) -> None:
        import_module("ebportal.celery")  # the apps below this one send their nudges through Celery's default app
