from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake
from pyarrow import csv, json


def read(path: Path, schema: pa.Schema) -> pa.Table:
    if path.suffix == ".csv":
        return csv.read_csv(path, convert_options=csv.ConvertOptions(column_types=schema))
    return json.read_json(path, parse_options=json.ParseOptions(explicit_schema=schema))


def load(params: dict[str, Any]) -> Callable[[str], None]:
    def run(folder: str) -> None:
        table = DeltaTable(folder)
        schema = pa.schema(table.schema().to_arrow())
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            parts = pool.map(lambda path: read(path, schema), sorted(Path(params["files"]).iterdir()))
            write_deltalake(table, pa.concat_tables(parts), mode="append")

    return run


def outcome(_: None, folder: str) -> dict[str, str]:
    return {"table": folder}
