from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from knox.models import AuthToken
from rest_framework import exceptions, serializers, status, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from accounts.models import User
from accounts.tokens import issue_token, revoke_token


class ProfileSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        read_only_fields = ["username", "email", "role", "stored_bytes", "quota_bytes"]
        fields = [*read_only_fields, "credit_name", "reviews_blind"]


class TokenSerializer(serializers.Serializer[Any]):
    prefix = serializers.CharField(source="token_key")
    created = serializers.DateTimeField()


class TokenPage(serializers.Serializer[Any]):
    next = serializers.URLField(allow_null=True)
    results = TokenSerializer(many=True)


class TokenViewSet(viewsets.ViewSet):
    """Your API tokens. Each is shown whole only when it is made."""

    lookup_field, lookup_value_regex = "prefix", "[0-9a-f]+"
    queryset = AuthToken.objects.none()

    @extend_schema(responses=TokenPage(many=False))
    def list(self, request: Request) -> Response:
        return Response(TokenPage({"next": None, "results": AuthToken.objects.filter(user=request.user)}).data)

    @extend_schema(request=None, responses={201: inline_serializer("NewToken", {"token": serializers.CharField()})})
    def create(self, request: Request) -> Response:
        return Response({"token": issue_token(signed_in(request))}, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, prefix: str) -> Response:
        if not revoke_token(signed_in(request), prefix):
            raise exceptions.NotFound
        return Response(status=status.HTTP_204_NO_CONTENT)
