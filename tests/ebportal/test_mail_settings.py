import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

MANUAL = Path(__file__).parents[2] / "docs/operating.md"
DESCRIBE = """
from django.core.mail import mailers
m = mailers.default
print(m.host, m.port, m.username, m.password, m.use_tls, m.use_ssl)
"""


@pytest.mark.parametrize(
    ("url", "wanted"),
    [
        (re.search("^EMAIL_URL=(.+)", MANUAL.read_text(), re.M)[1], "mail.example.org 587 user password True False"),
        ("smtp+ssl://a%40b.org:p%2Fq@mail.example.org", "mail.example.org 465 a@b.org p/q False True"),
        ("smtp://localhost:2525", "localhost 2525 None None False False"),
    ],
)
def test_the_mail_server_is_the_one_that_the_environment_names(url, wanted):
    environment = os.environ | {"EMAIL_URL": url, "DJANGO_SETTINGS_MODULE": "ebportal.settings"}
    assert subprocess.check_output([sys.executable, "-c", DESCRIBE], env=environment, text=True).strip() == wanted
