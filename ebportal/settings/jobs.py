"""The broker, and which queue does which job."""

from ebportal.settings.environment import DATA_FOLDER, env

BROKER_FILE = None if env.str("CELERY_BROKER_URL", "") else DATA_FOLDER / "broker.sqlite3"
CELERY_BROKER_URL = f"sqla+sqlite:///{BROKER_FILE}" if BROKER_FILE else env.str("CELERY_BROKER_URL")
CELERY_BROKER_TRANSPORT_OPTIONS = {"connect_args": {"timeout": 30}} if BROKER_FILE else {"socket_connect_timeout": 2}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_DB_REUSE_MAX = 1000

# Each job takes no arguments and finds its work in the database. The sweep nudges them all, so a lost message
# costs seconds. Whatever may take longer than a moment stays off `ingest`, where a person is waiting.
JOBS = {
    "submissions.ingest": "ingest",
    "submissions.ingest_large": "large",
    "submissions.predict": "predict",
    "submissions.downloads": "large",
    "submissions.expire": "large",
    "submissions.accept_batches": "large",
    "submissions.count": "large",
    "submissions.unpack": "large",
    "submissions.announce": "large",
    "ebportal.erase": "large",
    "classifier.schedule": "ingest",
    "submissions.retrain": "train",
    "classifier.report": "train",
    "catalogue.release": "train",
    "catalogue.lookalikes": "large",
}
QUEUES = ("ingest", "large", "predict", "train")
SWEEP_SECONDS = 10
REQUIRE_GPU = env.bool("EBPORTAL_REQUIRE_GPU", False)

CELERY_TASK_DEFAULT_QUEUE = "ingest"
CELERY_TASK_ROUTES = {name: {"queue": queue} for name, queue in JOBS.items()}
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # keeps no file that a crash could corrupt
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "ebportal.sweep", "schedule": SWEEP_SECONDS, "options": {"expires": 60}},
    "tidy": {"task": "ebportal.tidy", "schedule": 3600, "options": {"queue": "large"}},
}
