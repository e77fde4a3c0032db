"""The pages and list calls that `scale` times: who asks, and for what. Import it after `django.setup()`."""

from base64 import b64encode

from django.contrib import admin
from django.urls import reverse

from benchmarks.crowd import ADMIN, CURATOR, PERSON, SURVEY, WHOLE
from submissions.models import Batch, Submission

SEARCHES = [
    "",
    "after=0_100_100",
    "order=period&after=0_15.0_100",
    "order=-depth",
    "morphology=SD&evidence=modelled",
    "morphology=OTHER&evidence=modelled&order=-period",
    "period_min=2&period_max=2.1&depth_min=0.9",
    "period_min=1000",
    "synthetic=yes",
    "q=Syn-FB-1001",
    "q=syn",
    "q=Syn-FB",
    "q=alias+7&morphology=SD",
    "q=nothing",
    "q=270+-29&radius=6",
    "q=270+-29&radius=30",
    "q=270+-29&radius=300",
    "q=0+0&radius=300",
    "q=0+90&radius=300",
]
PARTS = [
    "",
    "after={last}",
    "batch={open}",
    "batch=1",
    f"contributor={SURVEY}",
    f"contributor={PERSON}",
    "reference=Survey+{open}",
    "reason=conflict",
    "batch={open}&reason=conflict",
    "second_look=1",
]
OLDEST = f"cursor={b64encode(b'p=100').decode()}"
STAR = WHOLE + 1  # also the id of its submission

CALLS = {
    None: [
        *("/", "/healthz", "/api/", "/releases/", "/releases/1/", "/api/v1/releases/"),
        *(f"{listing}?{search}" for listing in ("/stars/", "/api/v1/stars/") for search in SEARCHES),
        *(f"/api/v1/stars/sample/?{search}" for search in SEARCHES if "after" not in search),
        *(f"/stars/{STAR}/", f"/api/v1/stars/{STAR}/"),
        *(f"/api/v1/submissions/{STAR}/{part}" for part in ("plots/", "curves/0/image.png", "curves/0/wd.dat")),
        *(f"/api/v1/cone-search?{cone}" for cone in ("RA=270&DEC=-29&SR=0.1", "RA=0&DEC=0&SR=5", "RA=0&DEC=90&SR=5")),
        *("/models/", "/models/1/", "/api/v1/models/", "/api/v1/models/1/", "/wanted/", "/api/v1/wanted/"),
    ],
    SURVEY: [
        *(f"/api/v1/submissions/?{query}" for query in ("", OLDEST, "status=failed", "status=accepted", "batch=1")),
        *(f"/api/v1/submissions/{STAR}/", "/api/v1/batches/", "/api/v1/batches/1/"),
        *("/api/v1/batches/1/rows/", "/api/v1/batches/1/rows/?status=failed"),
        *(f"/submissions/?{query}" for query in ("", "after=100", "status=failed", "q=Syn-FB-1001", "q=syn", "q=none")),
        *(f"/submissions/{STAR}/", "/batches/", "/batches/1/", "/batches/{open}/?status=failed"),
        *("/contribute/", "/contribute/known-stars/?name=syn", "/contribute/known-stars/?name=none&ra=270&dec=-29"),
        *("/accounts/profile/", "/api/v1/tokens/"),
    ],
    PERSON: ["/submissions/", "/api/v1/submissions/", "/api/v1/submissions/?status=failed"],
    CURATOR: [
        *("/review/", "/api/v1/dashboard/", "/review/desk/{last}/", "/review/batches/{open}/"),
        *(f"{listing}?{part}" for listing in ("/review/queue/", "/api/v1/queue/") for part in PARTS),
        *(f"{page}?{part}" for page in ("/review/desk/", "/review/grid/") for part in ("", "batch={open}", "batch=1")),
        "/review/grid/?class=SD",
        *(f"/review/queue/by-{field}/" for field in ("batch", "reference", "contributor")),
        *("/review/disputes/", "/api/v1/disputes/", f"/review/stars/{STAR}/", f"/review/stars/{STAR}/?search=Syn-FB-7"),
        *(f"/api/v1/stars/{STAR}/merges/candidates/", f"/api/v1/submissions/{STAR}/reviews/"),
        *("/api/v1/submissions/", "/api/v1/submissions/?status=accepted", "/api/v1/training-runs/"),
        "/training-runs/",
    ],
    ADMIN: ["/status/", "/api/v1/status/", "/metrics", "/admin/"],
}

# For the summary. A call belongs to the first that it matches.
GROUPS = {
    "Django's admin": "^/admin/",
    "Review desk and grid": "^/review/(desk|grid)/",
    "Review queue": "/queue/",
    "Dashboard, disputes, merging": "^/review/|dashboard|disputes|merges|reviews",
    "Catalogue's charts": "/sample/",
    "A star, its look-alikes and files": f"/stars/{STAR}/|/plots/|/curves/",
    "Catalogue: lists, filters, names, cones": "/stars/|cone-search",
    "Submissions": "/submissions/",
    "Batches": "/batches/",
    "Models, wanted, releases, status, the rest": "",
}


def calls():
    """Each as (user, name, path). The path has the ids of the database that Django is connected to."""
    last = Submission.objects.filter(status="in_review").order_by("-id")[200]
    ids = {"last": last.pk, "open": Batch.objects.latest("id").pk}
    lists = [
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist") for model in admin.site._registry
    ]
    asked = CALLS | {ADMIN: CALLS[ADMIN] + lists}
    return [(user, name.removesuffix("?"), name.format(**ids)) for user, names in asked.items() for name in names]
