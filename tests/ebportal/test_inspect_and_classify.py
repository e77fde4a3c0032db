"""The commands that work on files, through the real readers, analysis and shipped model."""

import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from ebportal.commands import main
from lightcurves.synthetic import binary


@pytest.fixture(scope="module")
def stars():
    return {name: binary(np.random.default_rng(5), name, points=600, noise=0.004) for name in ("C", "D")}


@pytest.fixture(autouse=True)
def files(stars, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, star in stars.items():
        table = star.curve.to_table()
        for file, part in ((name, table), (f"{name}1", table[:250]), (f"{name}2", table[250:]), ("few", table[:3])):
            part.write(f"{file}.csv", overwrite=True)
    Path("empty.csv").touch()
    Path("two.csv").write_text("time,mag1,mag2\n1,12,13\n2,12.1,13.2\n4,12.2,13.1\n")


def run(*arguments):
    result = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def test_a_bad_file_gets_a_line_and_the_others_go_on(stars):
    status, (empty, lost, two, few, good) = run("inspect", "empty.csv", "lost.csv", "two.csv", "few.csv", "C.csv")
    assert status == 1
    assert empty == {"file": "empty.csv", "error": "empty.csv: the file is empty."}
    assert "cannot be opened" in lost["error"]
    assert (two["option"], two["choices"]) == ("value", ["mag1", "mag2"])
    assert (few["points"], few["period"], bool(few["warnings"])) == (3, None, True)
    assert (good["file"], good["points"]) == ("C.csv", len(stars["C"].curve))
    assert good["period"] == pytest.approx(stars["C"].period, rel=1e-3)


def test_a_period_of_zero_is_refused_by_name():
    status, (line,) = run("inspect", "C.csv", "--period", "0")
    assert status == 1
    assert "period" in line["error"]


def test_joined_files_give_what_the_whole_gives(stars):
    period = stars["D"].period
    Path("m.csv").write_text(f"file,submission,period\nD1.csv,d,\nD2.csv,d,{period}\n")
    _, (whole,) = run("inspect", "D.csv", "--period", period)
    for arguments in (["--join", "D1.csv", "D2.csv", "--period", period], ["--manifest", "m.csv", "--period", 9]):
        status, (joined,) = run("inspect", *arguments)
        assert (status, joined["files"]) == (0, ["D1.csv", "D2.csv"])
        assert (joined["points"], joined["period"]) == (whole["points"], whole["period"])


def test_exports_of_files_with_one_name_do_not_overwrite_each_other(stars):
    _, lines = run("inspect", "C.csv", "./C.csv", "--period", stars["C"].period, "--export", "out", "--code", "phoebe")
    assert len(list(Path("out").iterdir())) == 4
    cleaned, binned = (np.loadtxt(path) for path in lines[1]["exported"])
    assert cleaned.shape[1] == 3
    assert len(binned) < len(cleaned) <= lines[1]["points"]


def test_each_curve_of_a_batch_gets_its_own_answer(stars):
    listed = "".join(f"{file}.csv,{stars.get(file, stars['C']).period}\n" for file in ("C", "few", "empty", "D"))
    Path("m.csv").write_text("file,period\n" + listed)
    status, (contact, few, empty, detached) = run("classify", "--manifest", "m.csv")
    assert (status, contact["morphology"], detached["morphology"]) == (1, "C", "D")
    assert sum(contact["probabilities"].values()) == pytest.approx(1)
    assert (few["morphology"], few["reliable"], bool(few["warnings"])) == (None, False, True)
    assert "error" in empty


def test_people_get_sentences_in_which_a_files_text_stays_text(stars):
    Path("C.csv").rename("[red]\x1b[2J.csv")
    result = CliRunner().invoke(main, ["classify", "[red]\x1b[2J.csv", "two.csv", "--period", str(stars["C"].period)])
    assert result.stdout.startswith("[red]?[2J.csv\n")
    assert "contact (C " in result.stdout
    assert "Answer with --value." in result.stderr
