"""A trained model: one network or both, loaded from a folder, answering for batches of curves."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from classifier.networks import image, profile
from classifier.networks.advice import NEAR_CONTACT, advise, cautions
from classifier.networks.answers import Answer, by_class, doubts, ranked
from classifier.networks.backend import keras
from classifier.networks.binning import Binned
from classifier.networks.calibration import log_softmax, pooled
from classifier.networks.explanation import Confirmed, importance
from classifier.networks.folder import ModelError, TrainedStar, describe, trained_stars, write_stars
from lightcurves.folding import Folded
from lightcurves.notices import Notice
from lightcurves.rendering import render

CHUNK = 256  # curves at a time, so that memory stays level
LEAST_INK = 0.002  # of a picture

TOO_LITTLE = Notice("insufficient_data", "The data show too little of the orbit to decide the class.")
UNSCREENED = Notice("eclipsing_assumed", "Only a picture was judged, so it is taken on trust that the star eclipses.")


@dataclass(eq=False)
class Model:
    networks: dict[str, keras.Model]  # "image", "profile", or both
    description: dict[str, Any]  # model.json
    card: str = ""
    stars: list[TrainedStar] = field(default_factory=list)
    confirmed: Confirmed = field(default_factory=Confirmed)

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Model:
        folder = Path(folder)
        description, networks = describe(folder), {}
        try:
            for name, settings in description["networks"].items():
                networks[name] = image.build(settings["filters"]) if name == "image" else profile.build()
                with np.load(folder / f"{name}.npz") as arrays:
                    networks[name].set_weights([arrays[key].astype(np.float32) for key in arrays.files])
            card = (folder / "README.md").read_text(encoding="utf-8")
            return cls(networks, description, card, trained_stars(folder), Confirmed.load(folder / "confirmed.npz"))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise ModelError(f"The model in {folder} is damaged ({error}). Copy or train it again.") from error

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Weights are kept in half precision. `model.json` comes last, so an interrupted save leaves no model."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("model.json", "image.npz", "profile.npz"):
            (folder / name).unlink(missing_ok=True)
        for name, network in self.networks.items():
            np.savez_compressed(folder / f"{name}.npz", *(each.astype(np.float16) for each in network.get_weights()))
        self.confirmed.save(folder / "confirmed.npz")
        write_stars(folder, self.stars)
        (folder / "README.md").write_text(self.card, encoding="utf-8")
        (folder / "model.json").write_text(json.dumps(self.description, indent=1) + "\n", encoding="utf-8")

    @property
    def device(self) -> str:
        return image.device(next(iter(self.networks.values())))

    @property
    def evidence(self) -> str:
        """The kind of label that its answers stand for."""
        return str(self.description["evidence"])

    def predict(self, folds: Sequence[Folded], *, explain: bool = False) -> list[Answer]:
        """With `explain`, each answer also says which phases drove it."""
        chunks = (folds[at : at + CHUNK] for at in range(0, len(folds), CHUNK))
        return [answer for chunk in chunks for answer in self._predict(chunk, explain)]

    def predict_pictures(self, pictures: Sequence[NDArray[np.uint8]]) -> list[Answer]:
        """Answers of the image network alone, for 256x256 pictures like those of `render`."""
        if "image" not in self.networks:
            raise ModelError("This model has no image network, so it cannot classify a picture.")
        answers = []
        for picture, logs in zip(pictures, image.outputs(self.networks["image"], image.shrunk(pictures)), strict=True):
            chances = by_class(np.exp(log_softmax(logs)))
            reasons = [TOO_LITTLE] if np.mean(picture < 128) < LEAST_INK else doubts(chances, 1.0)
            answer = Answer(ranked(chances)[0], chances, reliable=not reasons, warnings=(*reasons, UNSCREENED))
            answers.append(replace(answer, networks={"image": chances}, advice=advise(chances, None)))
        return answers

    def _profile(self, curves: Binned) -> dict[str, NDArray[np.float64]]:
        """Each head's logarithms of probabilities: the mean over the members."""
        mean = profile.outputs(self.networks["profile"], curves).mean(axis=1)
        return {name: log_softmax(mean[:, head]) for name, head in profile.HEADS.items()}

    def _predict(self, folds: Sequence[Folded], explain: bool) -> list[Answer]:
        curves, count = Binned.of(folds), len(folds)
        alike = np.flatnonzero(curves.minima_alike)

        def mean_of_both(logs: NDArray[np.floating]) -> NDArray[np.float64]:
            """Where either minimum may be the primary, the row after `count` is the answer for the other choice."""
            chances = np.exp(log_softmax(logs))
            chances[alike] = (chances[alike] + chances[count:]) / 2
            return chances[:count]

        logs: dict[str, NDArray[Any]] = {}
        eclipsing, near, why = np.ones(count), np.zeros(count), np.zeros((count, 0))
        if "image" in self.networks:
            pictures = map(render, [*folds, *(folds[row].swapped() for row in alike.tolist())])
            logs["image"] = image.outputs(self.networks["image"], image.shrunk(pictures))
        if "profile" in self.networks:
            heads = self._profile(Binned.joined([curves, curves[alike].swapped()]))
            logs["profile"] = heads[self.evidence]
            eclipsing, near = (mean_of_both(heads[name])[:, 0] for name in ("eclipsing", "near_contact"))
            if explain:
                why = importance(curves, lambda altered: self._profile(altered)[self.evidence])
        own = {name: mean_of_both(each) for name, each in logs.items()}
        if len(logs) == 2:
            together = mean_of_both(pooled(logs["profile"], logs["image"], self.description["image_share"]))
        else:
            (together,) = own.values()

        answers = []
        for row, (fold, similar) in enumerate(zip(folds, self.confirmed.nearest(curves), strict=True)):
            chances, eclipses = by_class(together[row]), float(eclipsing[row] * (np.ptp(fold.flux) > 0))
            reasons = doubts(chances, eclipses) if fold.quality.usable else [TOO_LITTLE]
            judged = fold.quality.usable and eclipses >= 0.5
            marginal = bool(judged and near[row] > NEAR_CONTACT)
            notes = cautions(fold, near_contact=marginal) + ([] if "profile" in logs else [UNSCREENED])
            answers.append(
                Answer(
                    morphology=ranked(chances)[0],
                    probabilities=chances,
                    eclipsing=eclipses,
                    reliable=not reasons,
                    warnings=(*reasons, *notes),
                    networks={name: by_class(each[row]) for name, each in own.items()},
                    importance=tuple(why[row].round(4).tolist()),
                    similar=similar if judged else (),
                    advice=advise(chances, fold, near_contact=marginal) if judged else (),
                )
            )
        return answers
