"""Where rows and files are kept."""

from ebportal.settings.environment import DATA_FOLDER, env

if env.str("DATABASE_URL", ""):
    database = env.db_url("DATABASE_URL")
else:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "portal.sqlite3"}
if database["ENGINE"].endswith("sqlite3"):
    # SQLite has no row locks: taking the write lock at BEGIN is what makes read-then-write safe.
    database["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"}
DATABASES = {"default": database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Rate limits are counted here, where every web process sees the same count.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}

MEDIA_ROOT = DATA_FOLDER / "files"
STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("EBPORTAL_S3_BUCKET", ""):
    # boto3 reads the keys and the endpoint from its own AWS_* variables. A download larger than 10 MB spools to disk.
    options = {"bucket_name": bucket, "file_overwrite": False, "max_memory_size": 10**7}
    STORAGES["default"] = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
