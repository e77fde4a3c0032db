import numba.core.caching
import numpy as np

from lightcurves.compiled import compiled


def first(values):
    return values[0]


def test_machine_code_is_kept_and_used_again(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    compiled(first)(np.ones(1))
    (stored,) = tmp_path.rglob("*.nbc")
    written = stored.stat().st_mtime_ns
    assert compiled(first)(np.ones(1)) == 1
    assert stored.stat().st_mtime_ns == written


def test_a_loop_runs_where_no_folder_is_writable(monkeypatch):
    def refuse(self):
        raise PermissionError

    monkeypatch.setattr(numba.core.caching._CacheLocator, "ensure_cache_path", refuse)
    assert compiled(first)(np.ones(1)) == 1
