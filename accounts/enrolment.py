"""Accounts that an operator makes, and so need no verification by mail."""

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import Role, User


@transaction.atomic
def enrol(name: str, *, role: str, password: str, email: str = "") -> User:
    email = email.lower()
    if User.objects.filter(username__iexact=name).exists():
        raise ValidationError(f'There is already an account called "{name}".')
    if email and EmailAddress.objects.filter(email=email, verified=True).exists():
        raise ValidationError(f"Another account has the address {email}.")
    user = User(username=name, role=role, email=email, vouched=True)
    user.set_password(password)
    user.full_clean()
    user.save()
    if email:
        EmailAddress.objects.create(user=user, email=email, primary=True, verified=True)
    return user


def first_admin_link() -> str | None:
    """Whoever can read the portal's output may make its first admin. The link works only while there is none."""
    return settings.PORTAL_URL + reverse("first-admin", args=[_key()]) if _lacks_admin() else None


def opens_first_admin(key: str) -> bool:
    return _lacks_admin() and constant_time_compare(key, _key())


def _lacks_admin() -> bool:
    return not User.objects.filter(role=Role.ADMIN).exists()


def _key() -> str:
    return salted_hmac("accounts", "first admin", algorithm="sha256").hexdigest()[:32]
