"""The product's settings, in a data folder of their own. DATABASE_URL and CELERY_BROKER_URL still apply."""

import atexit
import os
import shutil
import tempfile

os.environ["EBPORTAL_DATA"] = tempfile.mkdtemp(prefix="ebportal-tests-")
atexit.register(shutil.rmtree, os.environ["EBPORTAL_DATA"], ignore_errors=True)

from ebportal.settings import *  # noqa: E402, F403
from ebportal.settings import DATA_FOLDER, DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in production: SQLite's shared-memory test database locks differently between threads.
    DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
