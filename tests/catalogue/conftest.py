from functools import partial

import pytest

from tests.catalogue import stars


@pytest.fixture
def accepted(contributor, curator):
    return partial(stars.accepted, contributor, curator)
