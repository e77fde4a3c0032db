"""Parquet files that grow a row group at a time."""

from collections.abc import Mapping, Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from catalogue.tables import Column

TYPES = {"double": pa.float64(), "long": pa.int64(), "boolean": pa.bool_()}
GROUP_BYTES = 16 * 2**20
GROUP_PIECES = 1000  # each piece has some kilobytes of bookkeeping


class ParquetFile:
    def __init__(self, file: IO[bytes], columns: Sequence[Column]) -> None:
        self.file = file
        self._schema = pa.schema([(column.name, TYPES.get(column.datatype, pa.string())) for column in columns])
        words = [column.name for column in columns if column.datatype not in TYPES]
        self._writer = pq.ParquetWriter(file, self._schema, compression="zstd", use_dictionary=words)
        self._waiting: list[Any] = []
        self._bytes = 0

    def add_rows(self, rows: Sequence[Mapping[str, Any]]) -> None:
        self._add(pa.RecordBatch.from_pylist(rows, self._schema))

    def add_columns(self, *columns: Any) -> None:
        """The first is an array. Any that is None is left empty."""
        filled = [pa.nulls(len(columns[0])) if column is None else column for column in columns]
        self._add(pa.record_batch(filled, schema=self._schema))

    def close(self) -> None:
        self._flush()
        self._writer.close()

    def _add(self, piece: Any) -> None:
        self._waiting.append(piece)
        self._bytes += piece.nbytes
        if self._bytes >= GROUP_BYTES or len(self._waiting) >= GROUP_PIECES:
            self._flush()

    def _flush(self) -> None:
        if self._waiting:
            self._writer.write_table(pa.Table.from_batches(self._waiting))
        self._waiting, self._bytes = [], 0
