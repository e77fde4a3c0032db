"""The few values on which the other settings depend."""

import environ

from ebportal import data_folder

env = environ.Env()

DATA_FOLDER = data_folder.locate()
PORTAL_URL: str = env.str("EBPORTAL_URL", "http://127.0.0.1:8000").rstrip("/")
