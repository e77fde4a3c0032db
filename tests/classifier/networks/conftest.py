import pytest

from classifier.networks.folder import SHIPPED


@pytest.fixture(scope="session")
def shipped():
    from classifier.networks.model import Model

    return Model.load(SHIPPED)
