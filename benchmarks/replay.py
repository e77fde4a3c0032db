"""Does a portal get better as modelled stars come in?

    python -m benchmarks.replay CORPUS MODEL [--third 0|1|2] [--plot FILE]

It starts a portal from MODEL, which must have seen no modelled label, and keeps a third of the corpus's modelled stars
outside. The rest go in five instalments through upload, review and the scheduler. After each, the active model is
downloaded and scored on the outside stars. The exit status is 1 if a target is missed.
"""

import argparse
import io
import sys
import tempfile
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.model_selection import StratifiedGroupKFold

from benchmarks.labelled import balanced, examples, table, write
from classifier.networks.answers import CLASSES
from classifier.networks.folder import describe, trained_stars
from tests.portal import running_portal, wait

INSTALMENTS = 5
LEAST_RISE = 0.1
SAME_STAR = 30 / 3600  # degrees
PATIENCE = 1800  # seconds


def divide(corpus, third):
    """The instalments, and the stars kept outside. All entries of one star stay together."""
    stars = table(corpus, "evidence == 'modelled'")
    thirds = StratifiedGroupKFold(3, shuffle=True, random_state=0).split(stars, stars.morphology, stars.star)
    inside, outside = (stars.iloc[rows] for rows in list(thirds)[third])
    order = np.random.default_rng(0).permutation(sorted(set(inside.star)))
    return [inside[inside.star.isin(part)] for part in np.array_split(order, INSTALMENTS)], outside


def unknown_to(model, stars):
    ra, dec = np.array([star[:2] for star in trained_stars(model)]).T
    east = ((ra - stars.ra.to_numpy()[:, None] + 180) % 360 - 180) * np.cos(np.radians(dec))
    known = np.hypot(east, dec - stars.dec.to_numpy()[:, None]).min(axis=1) < SAME_STAR
    return stars[~stars.star.isin(stars.star[known | stars.ra.isna()])]


def contribute(corpus, stars, contributor, curator):
    with tempfile.TemporaryDirectory() as folder:
        write(corpus, stars, Path(folder))
        sent = {}
        for _, star in stars.iterrows():
            fields = star[["name", "ra", "dec", "period", "band", "morphology", "evidence"]].dropna().to_dict()
            file = "star.csv", Path(folder, f"{star.id}.csv").read_bytes()
            made = contributor.call(
                "POST", "submissions/", data=fields | {"reference": star.modelled_by}, files={"file": file}
            )
            sent[f"submissions/{made['id']}/"] = star.morphology
    for path, morphology in sent.items():
        contributor.until(path, busy={"processing"}, seconds=PATIENCE, pause=0.5)
        curator.call("POST", f"{path}reviews/", json={"decision": "accept", "morphology": morphology})


def scheduled_run(admin):
    """Make the next run due, and leave it to the scheduler to start it."""
    earlier = len(list(admin.every("training-runs/")))
    admin.call("PATCH", "training-schedule/", json={"next_run": datetime.now(UTC).isoformat()})
    run = wait(lambda: len(runs := list(admin.every("training-runs/"))) > earlier and runs[0], PATIENCE, pause=2)
    run = admin.until(f"training-runs/{run['id']}/", busy={"queued", "running"}, seconds=PATIENCE, pause=2)
    assert (run["scheduled"], run["status"]) == (True, "finished"), run
    return run


def active_answers(client, folds):
    from classifier.networks.model import Model

    active = next(model for model in client.every("models/") if model["active"])
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(client.request("GET", active["download_url"]).content)).extractall(folder)
        return np.array([answer.morphology for answer in Model.load(folder).predict(folds)])


def accuracy(given, labels):
    """Balanced, with its standard error."""
    right = [given[labels == name] == name for name in CLASSES]
    error = np.sqrt(sum(each.var() / len(each) for each in right)) / len(CLASSES)
    return np.mean([each.mean() for each in right]), error


def plot(path, sizes, scores, errors, promoted, outside):
    axes = Figure(figsize=(6, 3.5), layout="constrained").subplots()
    axes.errorbar(sizes, 100 * scores, 100 * errors, marker="o", capsize=3, label="active model, ±1 standard error")
    axes.plot(sizes[promoted], 100 * scores[promoted], "*", markersize=15, zorder=3, label="just promoted")
    axes.set(xlabel="Modelled light curves accepted", ylabel=f"Balanced accuracy (%)\non {outside} curves kept outside")
    axes.legend(loc="lower right", frameon=False)
    axes.figure.savefig(path, dpi=120)


def replay(corpus, model, third, figure):
    if any(cell["evidence"] == "modelled" for cell in describe(model)["counts"]):
        sys.exit(f"{model} has seen modelled labels.")
    instalments, outside = divide(corpus, third)
    tests = examples(corpus, unknown_to(model, outside))
    folds, labels = [each.fold for each in tests], np.array([each.morphology for each in tests])
    with running_portal("--model", model.resolve()) as portal:
        contributor, curator, admin = (portal.user(role, role) for role in ("contributor", "curator", "admin"))
        given, promoted = [active_answers(admin, folds)], [False]
        print(f"at the start: {balanced(given[-1], labels)}", flush=True)
        for number, stars in enumerate(instalments, 1):
            contribute(corpus, stars, contributor, curator)
            run = scheduled_run(admin)
            given.append(active_answers(admin, folds))
            promoted.append(run["promoted"])
            print(
                f"instalment {number}, of {len(stars)}: {balanced(given[-1], labels)}\n  {run['message']}", flush=True
            )
    scores, errors = np.array([accuracy(each, labels) for each in given]).T
    plot(figure, np.cumsum([0, *map(len, instalments)]), scores, errors, np.array(promoted), len(labels))
    rise, falls = scores[-1] - scores[0], -np.diff(scores)
    print(f"rise: {100 * rise:.1f} points; largest fall: {100 * max(falls.max(), 0):.1f}, against a standard error of")
    print(f"{100 * errors[falls.argmax()]:.1f}; promotions: {sum(promoted)}; the plot is in {figure}")
    return rise >= LEAST_RISE and (falls <= errors[:-1]).all()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--third", type=int, choices=range(3), default=0, help="Which one stays outside.")
    parser.add_argument("--plot", type=Path, default=Path("replay.png"))
    given = parser.parse_args()
    sys.exit(not replay(given.corpus, given.model, given.third, given.plot))
