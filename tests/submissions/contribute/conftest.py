import pytest

from submissions.unpacking import unpack_waiting
from tests.conftest import api
from tests.sending import upload


@pytest.fixture
def page(client, contributor):
    """Django's client, signed in as the contributor."""
    client.force_login(contributor)
    return client


@pytest.fixture
def send(contributor):
    """Sends a zip, or a mended manifest `again` for a batch, and unpacks it. Gives the batch as the API does."""

    def run(data, by=contributor, again=None):
        address = f"/api/v1/batches/{again['id']}/resend/" if again else "/api/v1/batches/"
        made = api(by).post(address, {"file": upload(data, "thesis.zip")})
        assert made.status_code == 201, made.json()
        while unpack_waiting():
            pass
        return api(by).get(f"/api/v1/batches/{made.json()['id']}/").json()

    return run
