import csv
import io

import pytest
from click.testing import CliRunner
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ebportal.commands import main
from submissions.models import Batch, Submission
from submissions.review.decisions import decide
from submissions.unpacking import SLICE_ENTRIES, unpack_waiting
from tests.conftest import api
from tests.sending import curve, star, upload, zipped
from tests.synthetic import archive


def thesis():
    manifest = f"""file,name,period,morphology,evidence,band,submission,notes
        a.csv,Star A,{star(0).period},C,inspected,V,,=1+1
        b_V.csv,Star B,{star(1).period},C,,V,B
        b_R.csv,,,,,R,B
        missing.csv,Star C,0.4,C
        d.csv,Star D,{star(3).period},EW
        e.csv,Star E,0,C
        words.csv,Star F,0.4,C"""
    curves = {"a.csv": curve(0), "b_V.csv": curve(1), "b_R.csv": curve(1) + b"\n", "d.csv": curve(3), "e.csv": curve(4)}
    return {"manifest.csv": manifest, "words.csv": b"Dear colleague", **curves}


def counts(user, batch):
    seen = api(user).get(f"/api/v1/batches/{batch['id']}/").json()
    assert sum(seen["counts"].values()) == seen["total"]
    return {status: count for status, count in seen["counts"].items() if count}


def report(user, batch):
    return list(csv.DictReader(io.StringIO(api(user).get(batch["report_url"]).getvalue().decode("utf-8-sig"))))


def written(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def test_bad_rows_never_stop_good_ones_and_the_report_names_each_fate(contributor, send, work, page):
    batch = send(zipped(thesis()))
    work()
    assert counts(contributor, batch) == {"in_review": 3, "failed": 3, "needs_input": 1}
    rows = report(contributor, batch)
    causes = ["", "", "", "not in the archive", "is not a morphology", "period", "number"]
    assert [cause in row["portal_message"] for cause, row in zip(causes, rows, strict=True)] == [True] * 7
    assert rows[0]["notes"] == "'=1+1"
    assert [each.band for each in Submission.objects.get(name="Star B").light_curves.all()] == ["V", "R"]
    failed = api(contributor).get(f"/api/v1/batches/{batch['id']}/rows/?status=failed").json()["results"]
    assert [row["line"] for row in failed] == [5, 6, 8]
    assert "4 need mending" in page.get(f"/batches/{batch['id']}/").text


@pytest.mark.parametrize("by_itself", [True, False])
def test_a_mended_report_is_sent_again_without_duplicates(contributor, send, work, by_itself):
    batch = send(zipped(thesis()))
    work()
    before, rows = dict(Submission.objects.values_list("name", "pk")), report(contributor, batch)
    rows[4]["morphology"], rows[5]["period"] = "C", star(4).period
    if by_itself:
        again = send(written(rows), again=batch)
    else:
        again = send(zipped(thesis() | {"manifest.csv": written(rows), "missing.csv": curve(2), "words.csv": curve(5)}))
    work()
    assert counts(contributor, again) == ({"in_review": 5, "failed": 2} if by_itself else {"in_review": 7})
    assert Submission.objects.count() == (5 if by_itself else 6)
    assert before.items() <= dict(Submission.objects.values_list("name", "pk")).items()
    assert Submission.objects.get(name="Star A").notes == "=1+1"


def test_the_same_zip_twice_adds_nothing_and_leaves_decisions_alone(contributor, curator, stranger, send, work):
    send(zipped(thesis()))
    work()
    decide(Submission.objects.get(name="Star A"), by=curator, decision="accept")
    again = send(zipped(thesis()))
    assert (Submission.objects.count(), counts(contributor, again)["accepted"]) == (4, 1)
    send(zipped(thesis()), by=stranger)
    assert Submission.objects.count() == 8


def test_the_template_is_a_manifest(contributor, send):
    template = api().get("/api/v1/batches/template/").content
    files = {name: name for name in ("example_a.csv", "example_b_V.csv", "example_b_R.csv", "example_b.wd")}
    assert counts(contributor, send(zipped({"manifest.csv": template} | files))) == {"processing": 3}
    assert [each.uploads.count() for each in Submission.objects.order_by("id")] == [1, 3]


@pytest.mark.parametrize(("role", "honoured"), [("contributor", ("", "")), ("admin", ("train", "Someone"))])
def test_split_and_credit_are_honoured_only_from_an_admin(request, send, role, honoured):
    send(zipped({"manifest.csv": "file,split,credit\na,train,Someone", "a": "1"}), by=request.getfixturevalue(role))
    assert Submission.objects.values_list("split", "credit").get() == honoured


def test_withdrawing_a_batch_stops_its_unpacking_and_empties_the_catalogue(contributor, curator, work):
    batch = api(contributor).post("/api/v1/batches/", {"file": upload(archive(SLICE_ENTRIES + 1), "a.zip")}).json()
    assert batch["total"] == 0
    for _ in ("the manifest", "the first slice"):
        unpack_waiting()
    work()
    decide(Submission.objects.earliest("id"), by=curator, decision="accept")
    assert api(curator).post(f"/api/v1/batches/{batch['id']}/withdraw/").status_code == 403
    api(contributor).post(f"/api/v1/batches/{batch['id']}/withdraw/")
    assert not unpack_waiting()
    assert counts(contributor, batch) == {"withdrawn": SLICE_ENTRIES + 1}
    assert api().get("/api/v1/stars/").json()["results"] == []


def test_a_stranger_reaches_nothing_of_a_batch(send, stranger, client):
    pk = send(zipped(thesis()))["id"]
    client.force_login(stranger)
    replies = [client.get(f"/api/v1/batches/{pk}/{part}") for part in ("", "rows/", "report/", "archive/")]
    replies += [client.post(f"{root}/batches/{pk}/withdraw/") for root in ("", "/api/v1")]
    replies += [client.get(f"/batches/{pk}/"), client.post(f"/api/v1/batches/{pk}/resend/")]
    assert {reply.status_code for reply in replies} == {404}


def test_unpacked_content_counts_against_the_quota(contributor, send):
    contributor.quota_bytes = 100_000
    contributor.save()
    assert "past its quota" in send(zipped({"manifest.csv": "file\na", "a": b"1" * 200_000}))["error"]
    assert not Submission.objects.exists()


def test_rows_are_limited_by_the_hour(send, settings):
    settings.BATCH_ROWS = 2
    errors = [send(zipped({"manifest.csv": "file\na\nb"}))["error"] for _ in range(5)]
    assert [bool(error) for error in errors] == [False] * 4 + [True]
    assert "8 rows allowed in an hour" in errors[-1]


@pytest.fixture
def command(monkeypatch, work):
    """`ebportal import`, with the workers' turn in its pauses."""
    from jobs.heartbeats import beat

    def workers(seconds):
        while unpack_waiting():
            work()

    beat("large", kind="large")
    monkeypatch.setattr("ebportal.commands.portal.setup_django", lambda: None)
    monkeypatch.setattr("ebportal.commands.batches.sleep", workers)
    return lambda *arguments: CliRunner().invoke(main, ["import", *map(str, arguments)])


def test_import_takes_a_manifest_and_then_its_mended_report(command, admin, tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "a.csv").write_bytes(curve())
    manifest, fates = tmp_path / "lists/stars.csv", tmp_path / "lists/fates.csv"
    manifest.write_text(f"file,name,period\n../a.csv,A,{star().period}\nb.csv,B,{star(1).period}")
    first = command(manifest, "--report", fates)
    assert first.exit_code == 1
    assert "2 rows: 1 failed, 1 in_review" in first.output
    assert 'Line 3: "b.csv" is not in the archive' in first.output
    (tmp_path / "lists/b.csv").write_bytes(curve(1))
    assert command(fates).exit_code == 0
    assert sorted(admin.submissions.values_list("name", "status")) == [("A", "in_review"), ("B", "in_review")]


def test_import_needs_to_know_whose_batch_it_is(command, contributor, tmp_path):
    (path := tmp_path / "thesis.zip").write_bytes(zipped(thesis()))
    assert "--user NAME" in command(path).output
    assert command(path, "--user", "ada", "--no-wait").exit_code == 0
    assert Batch.objects.get().contributor == contributor


def test_rows_of_one_slice_are_told_apart_or_matched_like_any_others(contributor, send, work):
    manifest = f"""file,name,ra,dec,period
        a,A,10,20,{star().period}
        a,A,10,20,{star().period}
        b,Near A,10,20.005,{star().period}
        c,Far,50,20,{star().period}
        d,far,,,{star().period}
        a,Copy,90,20,{star().period}"""
    batch = send(zipped({"manifest.csv": manifest} | {name: curve() + b"\n" * n for n, name in enumerate("abcd")}))
    work()
    made = list(Submission.objects.order_by("id"))
    assert [each.star.name for each in made] == ["A", "A", "Far", "Far", "Copy"]
    assert [each.duplicate_of for each in made] == [None] * 4 + [made[0]]
    assert "repeats an earlier row" in report(contributor, batch)[1]["portal_message"]


def test_a_row_costs_two_queries_beyond_those_of_its_slice(send, work, monkeypatch):
    for job in ("ingest", "unpacking"):
        monkeypatch.setattr(f"submissions.{job}.SLICE_SECONDS", 1000)

    def queries(count, first):
        with CaptureQueriesContext(connection) as captured:
            send(archive(count, first))
            work()
        return len(captured)

    few = queries(2, first=0)
    assert queries(8, first=100) - few <= 6 * 2
