"""Deleting an account: it is closed at once, and a worker removes what it handed in."""

import uuid

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ValidationError
from django.db import transaction
from knox.models import AuthToken

from accounts.models import Role, User
from jobs.nudges import nudge
from submissions.erasure import erase_some_of


@transaction.atomic
def delete_account(user: User) -> None:
    # The lock keeps the last two admins from leaving at the same moment.
    if list(User.objects.filter(role=Role.ADMIN, is_active=True).select_for_update()) == [user]:
        raise ValidationError("This is the portal's only admin. Make another admin first.")
    for model in (AuthToken, EmailAddress, SocialAccount):
        model.objects.filter(user=user).delete()
    user.username, user.credit_name = uuid.uuid4().hex, "a deleted account"
    user.email = user.first_name = user.last_name = ""
    user.role, user.is_active, user.leaving = Role.CONTRIBUTOR, False, True
    user.set_unusable_password()
    user.save()
    nudge("ebportal.erase")


def erase_leaving() -> bool:
    """A slice of the deleting. False if no account is leaving."""
    user = User.objects.filter(leaving=True).first()
    if user and not erase_some_of(user):
        user.delete()
    return user is not None
