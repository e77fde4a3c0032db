from typing import Any

from rest_framework.pagination import CursorPagination


class KeysFirst(CursorPagination):
    """Finds a page's keys from an index alone. For whole rows, PostgreSQL would try one after the other."""

    ordering: str

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> list[Any]:
        order = self.ordering
        key = order.removeprefix("-")
        keys = queryset.prefetch_related(None).values(key)
        page: list[Any] = super().paginate_queryset(keys, request, view) or []
        return list(queryset.filter(**{f"{key}__in": [row[key] for row in page]}).order_by(order))
