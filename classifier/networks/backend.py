"""Keras, imported in silence. The modules of this package take it from here."""

import gc
import logging
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

__all__ = ["keras"]

STDERR = 2


@contextmanager
def _muted() -> Iterator[None]:
    """TensorFlow's C++ libraries announce themselves as they load, before they read any log level."""
    original = os.dup(STDERR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), STDERR)
        yield
    finally:
        os.dup2(original, STDERR)
        os.close(original)


# At any lower level a machine without a GPU gets an "error" from CUDA. Real failures are raised in Python.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
if platform.machine() == "x86_64":  # oneDNN is off by default on AVX2, where it halves the time of convolutions.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
logging.getLogger("tensorflow").setLevel(logging.ERROR)  # It takes each newly loaded model for wasteful retracing.
gc.disable()  # Its million long-lived objects would be searched for garbage again and again.
try:
    with _muted():
        import keras
finally:
    gc.freeze()
    gc.enable()
