from collections.abc import Callable
from typing import Any

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake


def load(params: dict[str, Any]) -> Callable[[str], None]:
    batches = pa.ipc.open_file(params["arrow"]).read_all().to_batches()

    def append(folder: str) -> None:
        table = DeltaTable(folder)
        for batch in batches:
            write_deltalake(table, batch, mode="append")

    return append


def outcome(_: None, folder: str) -> dict[str, str]:
    return {"table": folder}
