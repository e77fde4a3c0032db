import re

from django.core import mail

from accounts.enrolment import first_admin_link
from accounts.models import User


def test_a_newcomer_signs_up_makes_a_token_and_leaves(page, assert_accessible):
    page.goto("/accounts/signup/")
    assert_accessible(page)
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Email").fill("ada@example.org")
    page.get_by_label("Password").fill("a long enough phrase")
    page.get_by_role("main").get_by_role("button", name="Sign Up").click()
    page.wait_for_url("**/confirm-email/")
    page.goto(re.search(r"/accounts/confirm-email/\S+", mail.outbox[-1].body)[0])
    assert_accessible(page)
    page.get_by_role("button", name="Confirm").click()
    page.wait_for_url(lambda url: "confirm" not in url)

    page.goto("/accounts/profile/")
    page.get_by_role("button", name="Make a token").click()
    token = {"Authorization": f"Token {page.get_by_label('Your new token').input_value()}"}
    assert_accessible(page)
    assert page.request.get("/api/v1/account/", headers=token).json()["username"] == "ada"
    with page.expect_download() as download:
        page.get_by_role("link", name="Download all my data").click()
    assert download.value.suggested_filename == "my-ebportal-data.zip"

    page.get_by_role("link", name="Delete my account").click()
    page.get_by_label("Type your username").fill("ada")
    assert_accessible(page)
    page.get_by_role("button", name="Delete my account").click()
    page.get_by_text("Your account is closed").wait_for()
    assert not User.objects.filter(is_active=True).exists()


def test_the_first_admin_comes_in_by_the_printed_link_and_sees_the_status(page, assert_accessible, settings):
    page.goto(first_admin_link().removeprefix(settings.PORTAL_URL))
    page.get_by_label("Username").fill("dora")
    page.get_by_label("Password").fill("a long enough phrase")
    assert_accessible(page)
    page.get_by_role("button", name="Make the account").click()
    page.wait_for_url(lambda url: "first-admin" not in url)
    for path in ("/status/", "/admin/", "/admin/accounts/user/", "/accounts/email/", "/accounts/password/change/"):
        assert page.goto(path).status == 200
        assert_accessible(page)
