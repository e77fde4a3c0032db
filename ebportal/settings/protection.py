"""What keeps a public portal safe. An `https` address means that a proxy in front of it ends the TLS."""

from urllib.parse import urlsplit

from django.utils.csp import CSP

from ebportal import data_folder
from ebportal.settings.environment import DATA_FOLDER, PORTAL_URL, env

SECRET_KEY = env.str("EBPORTAL_SECRET_KEY", "") or data_folder.secret_key(DATA_FOLDER)
DEBUG = env.bool("EBPORTAL_DEBUG", False)
ALLOWED_HOSTS = [urlsplit(PORTAL_URL).hostname, "127.0.0.1", "localhost"]
CSRF_TRUSTED_ORIGINS = [PORTAL_URL]
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}

UPLOADS_AN_HOUR = env.int("EBPORTAL_UPLOADS_AN_HOUR", 10_000)  # for one account
TRIALS_AN_HOUR = env.int("EBPORTAL_TRIALS_AN_HOUR", 2_000)  # for one address, without an account
BATCH_ROWS = env.int("EBPORTAL_BATCH_ROWS", 15_000)  # of one manifest
BATCH_BYTES = env.int("EBPORTAL_BATCH_MB", 1_000) * 10**6  # of one archive

if PORTAL_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    ALLAUTH_TRUSTED_PROXY_COUNT = env.int("EBPORTAL_PROXIES", 1)
