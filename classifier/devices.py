"""Which device a worker's TensorFlow computes on."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured


def gpu_wanted() -> bool:
    return bool(settings.REQUIRE_GPU)


def check() -> str:
    """Name the device. A worker that was promised a GPU and finds none stops, instead of crawling unnoticed."""
    import classifier.networks.backend  # noqa: F401  (it sets what TensorFlow reads as it loads)

    # isort: split
    import tensorflow as tf

    gpus = tf.config.list_physical_devices("GPU")
    if gpu_wanted() and not gpus:
        raise ImproperlyConfigured(
            "NO GPU: EBPORTAL_REQUIRE_GPU is set, but TensorFlow finds none. Check the driver, install the `gpu` "
            "extra, and pass the device to the container."
        )
    for gpu in gpus:
        tf.config.experimental.set_memory_growth(gpu, True)  # or the first worker would take all of its memory
    return str(tf.config.experimental.get_device_details(gpus[0]).get("device_name", "GPU")) if gpus else "CPU"
