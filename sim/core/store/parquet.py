"""Tallies as Parquet files: one row for a cell's first trials. A cell's longest row counts."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sim.core.errors import InputError
from sim.core.language import later
from sim.core.running.tally import Histogram, Tally
from sim.core.store import layout

_SUMS = pa.list_(pa.decimal128(38))  # exact: sums of squares outgrow 64 bits
_HISTOGRAM = pa.struct(
    [
        ("column", pa.int32()),
        ("shift", pa.int32()),
        ("first", pa.int64()),
        ("counts", pa.list_(pa.int64())),
    ]
)
_SCHEMA = pa.schema(
    [
        ("cell", pa.int64()),
        ("trials", pa.int64()),
        ("sums", _SUMS),
        ("squares", _SUMS),
        ("histograms", pa.list_(_HISTOGRAM)),
    ]
)
_OWNER = b"sim.result"
_ROWS_AT_ONCE = 2048


def table(tallies: Mapping[int, Tally]) -> pa.Table:
    rows = [
        {
            "cell": cell,
            "trials": tally.trials,
            "sums": tally.sums,
            "squares": tally.squares,
            "histograms": [(c, h.shift, h.first, h.counts) for c, h in tally.histograms.items()],
        }
        for cell, tally in tallies.items()
    ]
    return pa.Table.from_pylist(rows, _SCHEMA)


def tallies(rows: pa.Table) -> dict[int, Tally]:
    return {
        row["cell"]: Tally(
            row["trials"],
            tuple(map(int, row["sums"])),
            tuple(map(int, row["squares"])),
            {
                h["column"]: Histogram(h["shift"], h["first"], np.array(h["counts"], np.int64))
                for h in row["histograms"]
            },
        )
        for batch in rows.to_batches(_ROWS_AT_ONCE)
        for row in batch.to_pylist()
    }


def write(path: Path, rows: pa.Table, owner: str) -> None:
    sink = pa.BufferOutputStream()
    rows = rows.replace_schema_metadata({_OWNER: owner})
    pq.write_table(rows, sink, compression="zstd", write_page_checksum=True)
    layout.write(path, memoryview(sink.getvalue()))


def read(paths: Sequence[Path], owner: str) -> pa.Table:
    """Each cell's longest row among these files."""
    rows = pa.concat_tables([_SCHEMA.empty_table(), *(_read(path, owner) for path in paths)])
    cells, trials = (rows[name].to_numpy() for name in ("cell", "trials"))
    order = np.lexsort((-trials, cells))
    return rows.take(order[np.unique(cells[order], return_index=True)[1]])


def _read(path: Path, owner: str) -> pa.Table:
    try:
        file = pq.ParquetFile(pa.BufferReader(path.read_bytes()), page_checksum_verification=True)
        if (file.schema_arrow.metadata or {}).get(_OWNER) != owner.encode():
            raise InputError(
                later("{path} belongs to another result; move it out of the folder.", path=path),
                "out",
            )
        return file.read(use_threads=False).cast(_SCHEMA)
    except (FileNotFoundError, InputError):
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise InputError(
            later(
                "{path} is damaged; delete it, and the command that made it plays its trials "
                "again.",
                path=path,
            ),
            "out",
        ) from None
