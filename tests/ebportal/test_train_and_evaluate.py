import json
import shutil
import zipfile

import pytest
from click.testing import CliRunner

from classifier.networks.reference import reference_set
from ebportal.commands import main
from ebportal.commands.labelled import Bars, Labelled
from lightcurves.rendering import png, render
from tests.classifier.networks.test_model import W_UMA, WIDE, observed
from tests.lightcurves.figures import STYLES, figure
from tests.synthetic import synthetic, table


def run(command, status=0):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_pictures(folder, stars):
    paths = [folder / star.morphology / f"{star.star.split()[-1]}.png" for star in stars]
    for path, star in zip(paths, stars, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(png(render(star.fold)))
    return paths


@pytest.fixture
def paper(tmp_path):
    write_pictures(tmp_path / "paper/training_set", reference_set()[:12])
    write_pictures(tmp_path / "paper/validation_set", reference_set()[12:18])


def test_the_papers_folders_train_a_model_that_can_be_evaluated(paper, tmp_path):
    (tmp_path / "paper/training_set/C/cut.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    trained = run("train --folders paper --out model --epochs 2 --filters 2,2,2,2,2 --evidence inspected")
    assert "answers for inspected labels, and learnt from 18 curves" in trained.stdout
    assert "training_set/C/cut.png: it is a damaged" in trained.stderr
    metrics = json.loads(run("evaluate --folders paper --model model --out report --json").stdout)
    assert [each["count"] for each in metrics["classes"].values()] == [2, 2, 2]
    assert "no position tells" in metrics["warnings"][0]
    assert "The profile network" not in (tmp_path / "report/report.html").read_text(encoding="utf-8")


def test_a_search_trains_real_networks(paper):
    result = run("search --folders paper --out grid --epochs 1 --filters 2,2,2,2 --learning-rate 0.01")
    assert "Best: --filters 2,2,2,2 --learning-rate 0.01" in result.stdout


def test_a_release_is_split_by_star_and_its_test_set_is_left_alone(tmp_path):
    paths = write_pictures(tmp_path / "images/train", reference_set()[:24])
    write_pictures(tmp_path / "images/test", reference_set()[24:27])
    rows = (f"x,{path.relative_to(tmp_path)},star {n % 12},modelled,{n % 12},5" for n, path in enumerate(paths))
    (tmp_path / "manifest.csv").write_text("\n".join(["file,image,name,evidence,ra,dec", *rows]))
    split = Labelled(None, tmp_path, None, "catalogue").pictures(0, Bars(lambda *state: None))
    training, validation = (
        {(each.star, each.evidence, each.ra) for each in side} for side in (split.training, split.validation)
    )
    assert training | validation == {(f"star {n}", "modelled", n) for n in range(12)}
    assert (len(training), len(validation), len(split.validation)) == (9, 3, 6)


def test_folders_that_cannot_teach_are_refused(paper, tmp_path):
    assert "neither training_set/" in run("train --folders paper/training_set --out model", 1).stderr
    assert "needs the points" in run("train --folders paper --network profile --out model", 2).stderr
    shutil.rmtree(tmp_path / "paper/training_set/SD")
    assert "need stars of each" in run("train --folders paper --out model", 1).stderr
    (tmp_path / "paper/training_set/D").rename(tmp_path / "paper/training_set/EA")
    assert "EA is no class" in run("train --folders paper --out model", 1).stderr


def test_a_manifest_is_scored_with_its_pictures_and_without_its_bad_files(tmp_path):
    star = synthetic("C", 1)
    (tmp_path / "c.csv").write_bytes(table(star))
    (tmp_path / "d.png").write_bytes(png(render(observed(WIDE))))
    rows = [f"c.csv,{star.period},C,test", "d.png,,D,test", "gone.csv,1,SD,test", "c.csv,1,SD,train"]
    (tmp_path / "m.csv").write_text("\n".join(["file,period,morphology,split", *rows]))
    metrics = json.loads(run("evaluate --manifest m.csv --split test --out report --json").stdout)
    assert (metrics["accuracy"]["count"], metrics["accuracy"]["of"]) == (2, 2)
    assert "gone.csv" in metrics["left_out"][0]


def test_predictions_are_scored_against_a_releases_zip(tmp_path):
    with zipfile.ZipFile("release.zip", "w") as archive:
        archive.writestr("manifest.csv", "file,morphology,split\na,C,test\nb,D,test\nc,SD,train\n")
    (tmp_path / "mine.csv").write_text("file,morphology,C,SD,D\na,C,0.8,0.1,0.1\nb,SD,0.1,0.6,0.3\n")
    assert "Accuracy           0.500" in run("evaluate --manifest release.zip --predictions mine.csv --out a").stdout
    assert "Reliability diagram" in (tmp_path / "a/report.html").read_text(encoding="utf-8")
    assert "unpack it" in run("evaluate --manifest release.zip --out a", 1).stderr


def test_figures_are_classified_among_tables_in_the_order_given(tmp_path):
    (tmp_path / "c.png").write_bytes(figure(observed(W_UMA), **STYLES["two cycles"]))
    (tmp_path / "d.jpg").write_bytes(figure(observed(WIDE), **STYLES["jpeg"]))
    (tmp_path / "cut.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    (tmp_path / "t.csv").write_bytes(table(synthetic("C", 1)))
    lines = [json.loads(line) for line in run("classify c.png t.csv cut.png d.jpg --json", 1).stdout.splitlines()]
    assert [(line["file"], line.get("morphology")) for line in lines] == [
        ("c.png", "C"),
        ("t.csv", "C"),
        ("cut.png", None),
        ("d.jpg", "D"),
    ]
    assert list(lines[0]["networks"]) == ["image"]
    assert "a picture of about 2.0 cycles" in run("classify c.png").stdout
