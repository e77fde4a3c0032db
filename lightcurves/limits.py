"""How much a light-curve file may hold. Anything beyond is refused before it is parsed."""

from lightcurves.notices import ReadError

MAX_BYTES = 256 * 2**20  # of a file, and of what it decompresses to
MAX_POINTS = 3_000_000  # rows of a file, and points of a joined curve
MAX_COLUMNS = 5_000
MAX_CELLS = 60_000_000  # rows times columns
MAX_BANDS = 64
MAX_MANIFEST_BYTES = 128 * 2**20
MAX_MANIFEST_LINES = 1_000_000


def check_bytes(size: int) -> None:
    """Refuse a file of `size` bytes if it is too large."""
    if size > MAX_BYTES:
        raise ReadError(
            f"it is larger than the limit of {MAX_BYTES // 2**20} MB, which also holds after decompression. "
            "Bin the points or leave out columns."
        )


def check_shape(rows: int, columns: int = 1) -> None:
    """Refuse a table that is too long or too wide."""
    if rows > MAX_POINTS:
        raise ReadError(f"it has more rows than the limit of {MAX_POINTS:,}. Bin the points or use a part of them.")
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ReadError(
            f"its {columns:,} columns are past the limit of {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. "
            "Keep only time, brightness, error and band."
        )
