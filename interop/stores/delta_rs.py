"""delta-rs on the S3 server that the environment names: delta_rs.py append TABLE WRITER COUNT | read TABLE."""

import json
import sys

import pyarrow as pa
from deltalake import CommitProperties, DeltaTable, QueryBuilder, write_deltalake


def append(location: str, writer: str, count: str) -> None:
    table = DeltaTable(location)
    print("ready", flush=True)
    sys.stdin.read()
    for step in range(int(count)):
        rows = pa.table({"writer": [writer], "step": pa.array([step], pa.int64())})
        write_deltalake(table, rows, mode="append", commit_properties=CommitProperties(max_commit_retries=1000))


def read(location: str) -> None:
    table = DeltaTable(location)
    rows = pa.table(QueryBuilder().register("t", table).execute("SELECT * FROM t").read_all())
    print(json.dumps({"version": table.version(), "rows": rows.to_pylist()}))


if sys.argv[1] == "append":
    append(*sys.argv[2:])
else:
    read(sys.argv[2])
