"""Makes input tables and digests results, in a process that is not measured, with no help from Siltlake."""

import polars as pl
import pyarrow as pa
from deltalake import DeltaTable, write_deltalake

from .serve import serve


def digest(rows: pa.Table) -> str:
    """Equal for the same columns and the same rows, in any order."""
    frame = pl.DataFrame(rows).select(sorted(rows.column_names))
    # Engines spell the zone UTC in several ways.
    frame = frame.with_columns(pl.selectors.datetime(time_zone="*").dt.convert_time_zone("UTC"))
    columns = ", ".join(f"{name} {dtype.base_type()}" for name, dtype in frame.schema.items())
    return f"{frame.height} rows of ({columns}) with hash {frame.hash_rows(seed=1).sum():x}"


class Tables:
    def create(self, location: str, arrow: str) -> None:
        """A table with one file, and one commit, for each batch of an Arrow file; empty if it has none."""
        reader = pa.ipc.open_file(pa.memory_map(arrow))
        DeltaTable.create(location, reader.schema)
        for index in range(reader.num_record_batches):
            write_deltalake(location, reader.get_batch(index), mode="append")

    def checkpoint(self, location: str) -> None:
        DeltaTable(location).create_checkpoint()

    def layout(self, location: str, ranges: dict[str, list[float]]) -> dict[str, object]:
        """For each column, the share of files whose bounds miss a hundredth of its range, averaged over all of them."""
        files = pa.table(DeltaTable(location).get_add_actions(flatten=True)).to_pylist()

        def skipped(column: str, low: float, high: float) -> float:
            edges = [low + (high - low) * step / 100 for step in range(101)]
            misses = sum(
                file[f"null_count.{column}"] == file["num_records"]
                or file[f"max.{column}"] < start
                or file[f"min.{column}"] >= end
                for file in files
                for start, end in zip(edges, edges[1:], strict=False)
            )
            return float(misses) / (100 * len(files))

        return {"files": len(files), "skipped": {name: skipped(name, *span) for name, span in ranges.items()}}

    def digest(self, outcome: dict[str, str]) -> dict[str, object]:
        if "arrow" in outcome:
            return {"digest": digest(pa.ipc.open_file(pa.memory_map(outcome["arrow"])).read_all())}
        table = DeltaTable(outcome["table"])
        sizes = pa.table(table.get_add_actions())["size_bytes"].to_pylist()
        return {"digest": digest(pa.table(table.scan())), "tableBytes": sum(sizes)}


serve(Tables())
