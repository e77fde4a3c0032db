"""The rules raise Django's exceptions, whoever calls them; here these become the API's answers."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response


def answer_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    return views.exception_handler(error, context)
