import json

from click.testing import CliRunner

from classifier.networks.picture_sets import picture_sets, pictured
from ebportal.commands import main
from submissions.models import Star
from tests.catalogue.stars import contents, published, rows_of


def test_a_published_release_scores_predictions_and_gives_its_pictures(accepted, admin, tmp_path):
    stars = [accepted(shape, seed).star_id for seed, shape in enumerate(("C", "SD", "D"))]
    Star.objects.update(split="test")
    Star.objects.filter(pk=stars[0]).update(split="train")
    archive = contents(published(admin))
    archive.extractall(tmp_path)
    (tmp_path / "mine.csv").write_text("file,morphology\n" + "".join(f"{row['file']},D\n" for row in rows_of(archive)))
    options = [
        "--manifest",
        tmp_path / "manifest.csv",
        "--predictions",
        tmp_path / "mine.csv",
        "--out",
        tmp_path / "out",
    ]
    metrics = json.loads(CliRunner().invoke(main, ["evaluate", "--json", *map(str, options)]).stdout)
    assert (metrics["accuracy"]["count"], metrics["accuracy"]["of"]) == (1, 2)
    (learnt,) = map(pictured, picture_sets(tmp_path, "modelled")["train"])
    assert (learnt.morphology, learnt.star) == ("C", rows_of(archive)[0]["name"])
