"""Where sign-in differs from django-allauth's defaults."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.stages import EmailVerificationStage


class VerificationStage(EmailVerificationStage):  # type: ignore[misc]
    def handle(self) -> Any:
        return (None, True) if self.login.user.vouched else super().handle()


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def get_login_stages(self) -> list[str]:
        """An account that an operator made may have no address to verify."""
        ours = {"allauth.account.stages.EmailVerificationStage": "accounts.adapter.VerificationStage"}
        return [ours.get(stage, stage) for stage in super().get_login_stages()]
