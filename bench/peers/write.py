from collections.abc import Callable
from typing import Any

import pyarrow as pa
from deltalake import write_deltalake


def load(params: dict[str, Any]) -> Callable[[str], None]:
    rows = pa.ipc.open_file(params["arrow"]).read_all()
    return lambda folder: write_deltalake(folder, rows)


def outcome(_: None, folder: str) -> dict[str, str]:
    return {"table": folder}
