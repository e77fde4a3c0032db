import numpy as np
import pytest
from click.testing import CliRunner

from classifier.networks import finetune as tuning
from classifier.networks import profile
from classifier.networks.examples import Example
from classifier.networks.folder import SHIPPED, describe, trained_stars
from classifier.networks.lessons import Lessons
from classifier.networks.model import Model
from classifier.networks.reference import reference_set
from classifier.networks.simulations import folded
from classifier.networks.training import Recipe, train
from ebportal.commands import main
from lightcurves import synthetic

SWAPPED = {"C": "C", "SD": "D", "D": "SD"}


def stars(count, evidence, relabel=None):
    rng = np.random.default_rng(11)
    drawn = [synthetic.binary(rng, name, points=200) for name in ["C", "SD", "D"] * (count // 3)]
    labels = [relabel[star.morphology] if relabel else star.morphology for star in drawn]
    return [Example(f"star {at}", folded(star), labels[at], evidence, float(at), 5.0) for at, star in enumerate(drawn)]


def accuracy(model, relabel=None):
    pairs = zip(reference_set(), model.predict([star.fold for star in reference_set()]), strict=True)
    return np.mean([answer.morphology == (relabel or {}).get(s.morphology, s.morphology) for s, answer in pairs])


def run_train(folder, rows, *options):
    (folder / "manifest.csv").write_text("\n".join(["file,period,morphology,evidence,ra,dec", *rows]))
    return CliRunner().invoke(
        main, ["train", "--manifest", folder / "manifest.csv", "--out", folder / "model", *options]
    )


def files(folder, count):
    rng = np.random.default_rng(4)
    for place, name in enumerate(["C", "SD", "D"] * (count // 3)):
        star = synthetic.binary(rng, name, points=150)
        columns = np.column_stack([star.curve.time, star.curve.value])
        np.savetxt(folder / f"{place}.csv", columns, delimiter=",", header="time,mag", comments="")
        yield f"{place}.csv,{star.period},{name},inspected,{place},-3"


def test_the_command_trains_on_a_few_stars_and_goes_on_past_a_bad_file(tmp_path):
    rows = [*files(tmp_path, 12), "missing.csv,1,C,inspected,,", "unlabelled.csv,1,,,,"]
    result = run_train(tmp_path, rows, "--network", "image", "--epochs", "1")
    assert result.exit_code == 0, result.output
    assert "missing.csv" in result.stderr
    assert "unlabelled.csv" not in result.stderr
    about = describe(tmp_path / "model")
    assert (about["evidence"], list(about["networks"])) == ("inspected", ["image"])
    assert len(about["history"]["image"]["val_loss"]) == 1
    assert sum(cell["count"] for cell in about["counts"] if cell["split"] == "validation") == 3
    assert sorted(star[0] for star in trained_stars(tmp_path / "model")) == list(range(12))


def test_the_command_says_which_classes_are_lacking(tmp_path):
    result = run_train(tmp_path, [row for row in files(tmp_path, 6) if ",SD," not in row])
    assert result.exit_code == 1
    assert "2 C, 0 SD, 2 D" in result.stderr


def test_the_command_overwrites_no_other_readme(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "README.md").write_text("mine")
    assert "no model's card" in run_train(tmp_path, []).stderr
    assert (tmp_path / "model" / "README.md").read_text() == "mine"


def test_catalogue_labels_give_catalogue_classes_and_the_same_seed_the_same_model():
    examples, recipe = stars(90, "catalogue", SWAPPED), Recipe(["profile"], seed=3, simulations=30, steps=40)
    first, second = train(examples, recipe), train(examples, recipe)
    assert first.evidence == "catalogue"
    assert accuracy(first, SWAPPED) > 0.8
    weights = (model.networks["profile"].get_weights() for model in (first, second))
    assert all(np.array_equal(one, other) for one, other in zip(*weights, strict=True))


def test_a_label_teaches_only_its_own_head_and_not_the_member_that_judges_it():
    lessons = Lessons.of(stars(12, "catalogue"), seed=0)
    wanted = profile.targets(lessons)
    assert not wanted[:, :, profile.HEADS["modelled"]].any()
    taught = wanted[:, :, profile.HEADS["catalogue"]].any(axis=2)
    assert (taught == (lessons.part[:, None] != np.arange(4))).all()


@pytest.fixture
def tuned(tmp_path, monkeypatch):
    """Fine-tunes the shipped model, with few synthetic stars and image steps."""
    monkeypatch.setattr(tuning, "REHEARSED", (150, 30))
    monkeypatch.setattr(tuning, "IMAGE_STEPS", (10, 10))

    def run(examples, on_progress=lambda state: None):
        tuning.finetune(SHIPPED, tmp_path / "tuned", iter(examples), seed=0, on_progress=on_progress)
        return Model.load(tmp_path / "tuned")

    return run


def test_swapped_labels_show_on_the_reference_set(tuned):
    reports = []
    model = tuned(stars(60, "modelled", SWAPPED), reports.append)
    assert accuracy(model, SWAPPED) > 0.85
    assert reports[-1]["done"] == 1
    assert {(float(place), 5.0) for place in range(60)} < {star[:2] for star in model.stars}
    assert len(model.stars) > 1000
    assert model.card.endswith((SHIPPED / "README.md").read_text(encoding="utf-8"))


def test_a_catalogue_that_calls_algols_detached_erases_no_geometry(tuned, shipped):
    model = tuned(stars(90, "catalogue", {"C": "C", "SD": "D", "D": "D"}))
    assert model.evidence == "modelled"
    assert accuracy(model) >= accuracy(shipped) - 0.02


def test_a_cancelled_fine_tuning_writes_nothing(tuned, tmp_path):
    def cancel(state):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        tuned(stars(3, "modelled"), cancel)
    assert not (tmp_path / "tuned").exists()
