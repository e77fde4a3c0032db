from typing import Any

from django.db import models
from django.db.models import Q


class KeyField(models.CharField[str, str]):
    """Text that sorts by its bytes in every database, so that the keys with one beginning lie side by side."""

    def db_parameters(self, connection: Any) -> Any:
        return super().db_parameters(connection) | {"collation": "C" if connection.vendor == "postgresql" else None}


def begins(field: str, start: str) -> Q:
    """`startswith` for a `KeyField`, as a range: one index then both finds the rows and puts them in order."""
    return Q(**{f"{field}__gte": start, f"{field}__lt": f"{start}\U0010ffff"})
