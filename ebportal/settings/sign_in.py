"""Accounts and mail."""

from ebportal.settings.environment import env

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[ebportal] "
# A class of a hundred behind one address may sign up together; guessing one account's password stays slow.
ACCOUNT_RATE_LIMITS = {"signup": "200/h/ip", "login": "200/m/ip", "login_failed": "100/m/ip,5/5m/key"}
if env.str("ORCID_CLIENT_ID", ""):
    SOCIALACCOUNT_PROVIDERS = {
        "orcid": {"APP": {"client_id": env.str("ORCID_CLIENT_ID"), "secret": env.str("ORCID_CLIENT_SECRET")}}
    }
    SOCIALACCOUNT_EMAIL_VERIFICATION = "optional"  # ORCID vouches for the person, and often withholds the address

# Without a mail server, messages are printed where the portal was started.
_mail = env.email_url("EMAIL_URL", "consolemail://")
_server = {
    "host": _mail["EMAIL_HOST"],
    "port": _mail["EMAIL_PORT"],
    "username": _mail["EMAIL_HOST_USER"],
    "password": _mail["EMAIL_HOST_PASSWORD"],
    "use_tls": _mail.get("EMAIL_USE_TLS"),
    "use_ssl": _mail.get("EMAIL_USE_SSL"),
    "timeout": 10,
}
MAILERS = {"default": {"BACKEND": _mail["EMAIL_BACKEND"], "OPTIONS": _server if _server["host"] else {}}}
DEFAULT_FROM_EMAIL = env.str("EBPORTAL_MAIL_FROM", "ebportal@localhost")
