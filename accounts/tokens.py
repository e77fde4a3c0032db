"""API tokens. Knox stores only their hashes, so each is shown once."""

from django.core.exceptions import ValidationError
from knox.models import AuthToken

from accounts.models import User

MAX_TOKENS = 20


def issue_token(user: User) -> str:
    if AuthToken.objects.filter(user=user).count() >= MAX_TOKENS:
        raise ValidationError(f"An account has at most {MAX_TOKENS} tokens. Revoke one first.")
    return str(AuthToken.objects.create(user)[1])


def revoke_token(user: User, prefix: str) -> bool:
    """A token is known by its first characters. False if the user has no such token."""
    return bool(AuthToken.objects.filter(user=user, token_key=prefix).delete()[0])
