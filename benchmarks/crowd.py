"""Filling a PostgreSQL database with very many synthetic light curves, for `scale`. Import it after `django.setup()`.

A dozen stars take the real way to their pre-labels, and SQL multiplies their rows. One survey sends nine tenths, in
batches of the largest size and crowded into 100 square degrees; 200 people send the rest. The newest third waits.
"""

from django.core.files.base import ContentFile
from django.db import connection

from accounts.models import User
from catalogue.models import Release
from catalogue.releases.building import build_waiting
from catalogue.releases.freezing import freeze
from ebportal.preparation import prepare_portal
from submissions.ingest import ingest_waiting
from submissions.intake import store, submit
from submissions.models import Alias, Batch, BatchRow, LightCurve, Prediction, Review, Stage, Star, Submission, Upload
from submissions.prelabel import prelabel_waiting
from submissions.review.decisions import decide
from tests.synthetic import CLASSES, archive, synthetic, table

SEEDS, PEOPLE, BATCH, BLOCK = 12, 200, 15_000, 16_667
SURVEY, CURATOR, ADMIN, PERSON = 1, 2, 3, 4  # the ids of the users
WHOLE = 1000  # one curve in so many keeps its points and image. No list reads them, and all would take 12 GB.
MODELS = (Star, Alias, Submission, Upload, LightCurve, Prediction, Review, Batch, BatchRow)

PLAN = f"""
CREATE TEMP TABLE plan AS
WITH drawn AS (
    SELECT i, (i - 1) / {BLOCK} + 1 AS block, (i - 1) % {BLOCK} + 1 AS line, i - (i % 20 = 0)::int AS star,
        now() - interval '700 days' * (1 - i / {{count}}.0) AS created, random() AS fate, random() AS doubt
    FROM generate_series(1, {{count}}) i
), stars AS (
    SELECT i AS star, random() AS kind, random() AS x, random() AS y, 0.2 * 100 ^ (random() ^ 2) AS period,
        random() ^ 2 AS depth, random() AS lot
    FROM generate_series(1, {{count}}) i
)
SELECT i, line, star, created, period, depth, doubt, star % {SEEDS} + 1 AS seed, CASE WHEN sent THEN block END AS batch,
    CASE WHEN sent THEN {SURVEY} ELSE {PERSON} + i % {PEOPLE} END AS contributor,
    CASE WHEN sent THEN 'Syn-F' || chr(64 + block % 26 + 1) || '-' || star ELSE 'Synthetic ' || star END AS name,
    CASE WHEN sent THEN 265 + 10 * x ELSE 360 * x END AS ra,
    CASE WHEN sent THEN -34 + 10 * y ELSE degrees(asin(2 * y - 1)) END AS dec,
    CASE WHEN kind < 0.005 OR i % 1000 = 500 THEN 'OTHER' WHEN kind < 0.6 THEN 'C' WHEN kind < 0.7 THEN 'SD' ELSE 'D'
        END AS claim,
    CASE WHEN sent THEN 'catalogue' WHEN lot < 0.3 THEN 'modelled' ELSE 'inspected' END AS evidence,
    CASE WHEN sent THEN 'Survey ' || block ELSE 'Paper ' || i / 5 END AS reference,
    CASE WHEN star % 10 < 3 THEN 'test' ELSE 'train' END AS split,
    CASE WHEN fate < 0.005 THEN 'failed' WHEN fate < 0.01 THEN 'needs_input' WHEN fate < 0.02 THEN 'withdrawn'
        WHEN i > {{count}} * 2 / 3 + 1 THEN 'in_review' WHEN fate < 0.04 THEN 'rejected' ELSE 'accepted' END AS status,
    CASE WHEN star % 10 < 3 THEN 'held_out' WHEN doubt < 0.1 THEN 'against_claim' WHEN doubt < 0.2 THEN 'unsure'
        WHEN doubt < 0.201 THEN 'conflict' ELSE '' END AS reason
FROM drawn JOIN stars USING (star), LATERAL (SELECT line <= {BATCH} AS sent) batched ORDER BY i;
UPDATE plan SET status = 'accepted' WHERE i % {WHOLE} = 1 AND status <> 'in_review'
"""
ACCEPTED, DECIDED = "p.status = 'accepted'", "p.status IN ('accepted', 'rejected')"


def sow():
    """A new portal with its users, a few accepted stars and a release."""
    prepare_portal(None, say=print)
    roles = ["contributor", "curator", "admin", *["contributor"] * PEOPLE]
    survey, curator, admin, *_ = [
        User.objects.create_user(f"user{n}", f"user{n}@example.org", role=role, vouched=True)
        for n, role in enumerate(roles, 1)
    ]
    for seed in range(SEEDS):
        star = synthetic(CLASSES[seed % 3], seed)
        claim = Submission(contributor=survey, name=f"Seed {seed}", period=star.period, morphology=star.morphology)
        submit(claim, [store(ContentFile(table(star), name="star.csv"))])
    while ingest_waiting(Stage.INGEST) or prelabel_waiting():
        pass
    for submission in Submission.objects.order_by("pk"):
        decide(submission, by=curator, decision="accept")
    columns = ["file", "name", "ra", "dec", "period", "morphology"]
    file = ContentFile(archive(1), name="survey.zip")
    batch = Batch.objects.create(contributor=survey, name=file.name, file=file, state="unpacked", columns=columns)
    batch.rows.create(line=1, entry=1, cells={})
    freeze(by=admin)
    build_waiting()
    assert Release.objects.get().status == "published"


def multiply(count):
    """Replace the sown rows by `count` submissions of one light curve each."""
    tables = [model._meta.db_table for model in MODELS]
    with connection.cursor() as cursor:
        cursor.execute("SET session_replication_role = replica; SET work_mem = '256MB'; SELECT setseed(0)")
        cursor.execute("SET maintenance_work_mem = '256MB'; SET max_parallel_maintenance_workers = 0")
        for name in tables:
            cursor.execute(f"CREATE TEMP TABLE sown_{name} AS TABLE {name}; DELETE FROM {name}")
        cursor.execute(
            "SELECT indexname, indexdef FROM pg_indexes WHERE tablename = ANY(%s)"
            " AND indexname NOT IN (SELECT conname FROM pg_constraint)",
            [tables],
        )
        indexes = dict(cursor.fetchall())
        cursor.execute(f"DROP INDEX {', '.join(indexes)}")
        cursor.execute(PLAN.format(count=count))
        for statement in (*_stars(), *_submissions(count), *_their_parts(), *indexes.values()):
            cursor.execute(statement)
        for name in tables:
            cursor.execute(f"SELECT setval(pg_get_serial_sequence('{name}', 'id'), max(id)) FROM {name}")
        cursor.execute("VACUUM ANALYZE")
    connection.close()


def _copies(model, where="true", *, like="p.seed", among="plan", **values):
    """A copy of the sown row `like` for each row of the plan, `p`, with these columns set."""
    name, values = model._meta.db_table, {"id": "p.i"} | values
    columns = {f.column: values.pop(f.column, f"s.{f.column}") for f in model._meta.concrete_fields}
    assert not values, f"{name} has no {list(values)}."
    return (
        f"INSERT INTO {name} ({', '.join(map(connection.ops.quote_name, columns))})"
        f" SELECT {', '.join(map(str, columns.values()))} FROM {among} p JOIN sown_{name} s ON s.id = {like}"
        f" WHERE {where}"
    )


def _planned(*names):
    return {name: f"p.{name}" for name in names}


def _stars():
    # Each twentieth submission is the second of its star, and one of fifty of those disputes the first.
    yield f"""
        CREATE TEMP TABLE stars AS SELECT p.*, cover, labels FROM plan p LEFT JOIN (
            SELECT star, min(i) AS cover, count(DISTINCT claim) AS labels FROM plan p WHERE {ACCEPTED} GROUP BY star
        ) public USING (star) WHERE i = star ORDER BY i"""
    yield _copies(
        Star,
        among="stars",
        **_planned("name", "ra", "dec", "period", "split"),
        uid="md5(p.i::text)::uuid",
        synthetic="p.i % 5000 = 1",
        public="p.cover IS NOT NULL",
        morphology="CASE p.labels WHEN 1 THEN p.claim WHEN 2 THEN 'disputed' ELSE '' END",
        evidence="CASE WHEN p.cover IS NULL THEN '' ELSE p.evidence END",
        cover_id="p.cover",
        depth="CASE WHEN p.cover IS NOT NULL THEN p.depth END",
    )
    for number, name in enumerate(["p.name", "'Alias ' || p.i::bigint * 7919 % 1000003"]):
        key = f"lower(translate({name}, ' -', ''))"
        own = {"id": f"2 * p.i + {number}", "star_id": "p.i", "name": name, "key": key}
        yield _copies(Alias, "p.cover IS NOT NULL", among="stars", **own)


def _submissions(count):
    yield _copies(
        Submission,
        **_planned("created", "name", "ra", "dec", "period", "depth", "evidence", "reference", "status"),
        contributor_id="p.contributor",
        batch_id="p.batch",
        star_id="p.star",
        name_key="lower(translate(p.name, ' -', ''))",
        morphology="p.claim",
        used_period="p.period",
        prediction_id="p.i",
        prelabel="CASE WHEN p.doubt < 0.1 THEN 'SD' ELSE p.claim END",
        lookalikes=f"to_jsonb(array(SELECT (p.i + 997 * k) % {count // 2} + 1 FROM generate_series(1, 6) k))",
        queued="p.created",
        rank="p.created - CASE p.reason WHEN '' THEN 0 WHEN 'against_claim' THEN 14 ELSE 5 END * interval '1 day'",
        reasons="to_jsonb(array_remove(ARRAY[p.reason], ''))",
        chief_reason="p.reason",
        clear="p.reason = ''",
        doubt=f"CASE WHEN {ACCEPTED} AND p.doubt < 0.02 THEN 1 - p.doubt END",
        review_id=f"CASE WHEN {DECIDED} THEN p.i END",
        label=f"CASE WHEN {ACCEPTED} THEN p.claim ELSE '' END",
        label_evidence=f"CASE WHEN {ACCEPTED} THEN p.evidence ELSE '' END",
    )


def _their_parts():
    arrays = {name: f"CASE WHEN p.i % {WHOLE} = 1 THEN s.{name} ELSE '' END" for name in ("points", "fold", "image")}
    yield _copies(LightCurve, submission_id="p.i", **arrays)
    yield _copies(Upload, submission_id="p.i", sha256="encode(sha256(int4send(p.i)), 'hex')")
    yield _copies(Prediction, submission_id="p.i", created="p.created")
    yield _copies(
        Review,
        DECIDED,
        submission_id="p.i",
        created="p.created",
        decision=f"CASE WHEN {ACCEPTED} THEN 'accept' ELSE 'reject' END",
        morphology="p.claim",
        evidence="p.evidence",
        way="CASE WHEN p.batch IS NULL THEN 'single' ELSE 'batch' END",
        announced="true",
    )
    yield _copies(Batch, "p.line = 1", like=1, id="p.batch", created="p.created", total=BATCH, unpacked=BATCH)
    cells = "jsonb_build_object('file', p.i || '.csv', 'name', p.name, 'ra', p.ra::text, 'dec', p.dec::text)"
    own = {"batch_id": "p.batch", "line": "p.line + 1", "entry": "p.line", "submission_id": "p.i", "cells": cells}
    yield _copies(BatchRow, "p.batch IS NOT NULL", like=1, **own)
