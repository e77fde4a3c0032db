"""Where sign-in differs from django-allauth's defaults."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.stages import EmailVerificationStage
from django.http import HttpRequest

RESUME = "resume"  # in the session: the page that sent a visitor to sign in


class VerificationStage(EmailVerificationStage):  # type: ignore[misc]
    def handle(self) -> Any:
        return (None, True) if self.login.user.vouched else super().handle()


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def get_login_redirect_url(self, request: HttpRequest) -> str:
        """`next` is lost on the way through a verification mail, or through the masthead's links."""
        return str(request.session.pop(RESUME, None) or super().get_login_redirect_url(request))

    def get_signup_redirect_url(self, request: HttpRequest) -> str:
        return self.get_login_redirect_url(request)

    def get_login_stages(self) -> list[str]:
        """An account that an operator made may have no address to verify."""
        ours = {"allauth.account.stages.EmailVerificationStage": "accounts.adapter.VerificationStage"}
        return [ours.get(stage, stage) for stage in super().get_login_stages()]
