"""What the commands that need the portal's database have in common."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click


def setup_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "ebportal.settings"
    django.setup()


@contextmanager
def refusals() -> Iterator[None]:
    """Show a rule's refusal, or a database or file that cannot be reached, as the command's error."""
    from django.core.exceptions import PermissionDenied, ValidationError
    from django.db import OperationalError

    from lightcurves import LightCurveError

    try:
        yield
    except ValidationError as error:
        raise click.ClickException(" ".join(error.messages)) from error
    except (PermissionDenied, OperationalError, LightCurveError, OSError) as error:
        raise click.ClickException(str(error)) from error


@contextmanager
def existing_portal() -> Iterator[None]:
    """Set Django up for a portal that has been started before."""
    setup_django()
    from django.conf import settings
    from django.db import connection

    with refusals():
        if "accounts_user" not in connection.introspection.table_names():
            raise click.ClickException(f"There is no portal in {settings.DATA_FOLDER}. Start one with `ebportal up`.")
        yield
