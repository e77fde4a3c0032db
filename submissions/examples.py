"""The home page's synthetic examples. `python -m submissions.examples` writes their files again."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lightcurves.synthetic import Synthetic, binary, impostor

FOLDER = Path(__file__).parent / "static/examples"


@dataclass(frozen=True, slots=True)
class Example:
    name: str
    title: str
    morphology: str
    seed: int
    points: int

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.csv"

    def star(self) -> Synthetic:
        rng = np.random.default_rng(self.seed)
        if self.morphology == "OTHER":
            return impostor(rng, "pulsator", points=self.points, noise=0.012)
        return binary(rng, self.morphology, points=self.points, noise=0.008)


EXAMPLES = {
    example.name: example
    for example in (
        Example("contact", "Contact binary", "C", seed=2, points=500),
        Example("semi-detached", "Semi-detached binary", "SD", seed=0, points=700),
        Example("detached", "Detached binary", "D", seed=2, points=900),
        Example("pulsator", "Pulsating star", "OTHER", seed=8, points=400),
    )
}


def write(example: Example) -> None:
    """The table, and a sketch of its fold to show beside it."""
    star = example.star()
    curve = star.curve
    assert curve.error is not None
    header = f"# A synthetic {example.title.lower()} with a period of {star.period:.6f} d\nHJD,V,error"
    rows = np.column_stack([curve.time, curve.value, curve.error])
    np.savetxt(example.path, rows, fmt=("%.5f", "%.3f", "%.3f"), delimiter=",", header=header, comments="")
    x = 4 + 232 * (((curve.time - star.epoch) / star.period - 0.25) % 1)
    y = 4 + 112 * (curve.value - curve.value.min()) / np.ptp(curve.value)
    dots = "".join(f"M{across:.1f} {down:.1f}h0" for across, down in zip(x, y, strict=True))
    path = f'<path d="{dots}" stroke="#5b7cf0" stroke-width="2.4" stroke-linecap="round"/>'
    sketch = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 120">{path}</svg>\n'
    example.path.with_suffix(".svg").write_text(sketch, encoding="utf-8")


if __name__ == "__main__":
    for each in EXAMPLES.values():
        write(each)
