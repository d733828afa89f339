from collections.abc import Callable
from typing import Any

import pyarrow as pa
from deltalake import DeltaTable


def load(params: dict[str, Any]) -> Callable[[str], pa.Table]:
    return lambda _: pa.table(DeltaTable(params["table"]).scan())


def outcome(rows: pa.Table, folder: str) -> dict[str, str]:
    path = f"{folder}/rows.arrow"
    with pa.ipc.new_file(path, rows.schema) as writer:
        writer.write_table(rows)
    return {"arrow": path}
