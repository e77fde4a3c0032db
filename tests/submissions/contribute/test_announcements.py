from datetime import timedelta

import pytest
from django.db.models import F

from submissions.announcements import announce_waiting
from submissions.models import Letter, Review, Submission
from submissions.review.decisions import decide, undo
from tests.synthetic import archive


@pytest.fixture
def mail(mailoutbox):
    """Lets some time pass, and gives all the mail sent so far."""

    def after(**time):
        Review.objects.update(created=F("created") - timedelta(**time))
        while announce_waiting():
            pass
        return mailoutbox

    return after


def test_a_decision_is_told_once_after_time_for_an_undo(submitted, curator, mail):
    returned = submitted()
    decide(returned, by=curator, decision="return", comment="Which band is it?")
    assert not mail(seconds=30)
    (letter,) = mail(minutes=5)
    assert (letter.to, letter.subject) == (["ada@example.org"], "[ebportal] Synthetic C 0: returned")
    assert "Which band is it?" in letter.body
    assert f"/submissions/{returned.pk}/" in letter.body
    assert len(mail(days=2)) == 1


def test_an_undone_decision_is_not_told(submitted, curator, mail):
    undo(decide(submitted(), by=curator, decision="reject"), by=curator)
    assert not mail(minutes=5)


def test_a_batchs_decisions_come_in_one_message(send, work, curator, mail):
    send(archive(3))
    work()
    for submission, decision in zip(Submission.objects.all(), ("accept", "reject", "accept"), strict=True):
        assert not mail(hours=1)
        decide(submission, by=curator, decision=decision)
    assert [letter.subject for letter in mail(hours=1)] == ["[ebportal] Your batch thesis.zip: 1 rejected, 2 accepted"]


def test_a_letter_outlasts_an_outage_of_the_mail_server(submitted, curator, mail, monkeypatch):
    def refuse(message):
        raise ConnectionRefusedError

    decide(submitted(), by=curator, decision="accept")
    with monkeypatch.context() as outage:
        outage.setattr("django.core.mail.EmailMessage.send", refuse)
        assert not mail(minutes=5)
    Letter.objects.update(leased_until=None)
    assert len(mail(minutes=5)) == 1
