from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, status
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import signed_in
from accounts.api import ProfileSerializer
from accounts.models import User
from ebportal.personal_data.deletion import delete_account
from ebportal.personal_data.export import export
from submissions.api.files import FileView


class DeletionForm(forms.Form):
    confirm = forms.CharField(label="Type your username to confirm")

    def carry_out(self, user: User) -> None:
        if not self.is_valid() or self.cleaned_data["confirm"] != user.username:
            raise ValidationError({"confirm": "To delete the account, give its username here."})
        delete_account(user)


def delete_page(request: HttpRequest) -> HttpResponse:
    form = DeletionForm(request.POST or None, label_suffix="")
    if form.is_valid():
        try:
            form.carry_out(signed_in(request))
        except ValidationError as error:
            form.add_error(None, error)
        else:
            logout(request)
            messages.success(request, "Your account is closed, and your submissions are being deleted.")
            return redirect("home")
    return render(request, "accounts/delete.html", {"form": form})


class AccountView(generics.RetrieveUpdateAPIView[User]):
    """Your account."""

    serializer_class = ProfileSerializer
    http_method_names = ["get", "patch", "delete", "options"]

    def get_object(self) -> User:
        return signed_in(self.request)

    @extend_schema(
        parameters=[OpenApiParameter("confirm", required=True, description="Your username.")], responses={204: None}
    )
    def delete(self, request: Request) -> Response:
        """Delete your account and all that you handed in. Published releases keep their copies."""
        DeletionForm(request.query_params).carry_out(signed_in(request))
        return Response(status=status.HTTP_204_NO_CONTENT)


class AccountExport(FileView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> StreamingHttpResponse:
        """Your account, submissions, files and reviews."""
        download = {"Content-Disposition": content_disposition_header(True, "my-ebportal-data.zip")}
        return StreamingHttpResponse(export(signed_in(request)), content_type="application/zip", headers=download)
