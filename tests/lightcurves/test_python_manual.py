import re
from pathlib import Path

import matplotlib
from matplotlib import pyplot

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_run_and_draw(tmp_path, monkeypatch):
    matplotlib.use("agg")
    pyplot.close("all")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)), {})
    assert len(pyplot.get_fignums()) == 3
    pyplot.close("all")
