from collections.abc import Callable
from typing import Any

import polars as pl


def load(params: dict[str, Any]) -> Callable[[str], pl.DataFrame]:
    return lambda _: pl.scan_delta(params["table"]).collect()


def outcome(rows: pl.DataFrame, folder: str) -> dict[str, str]:
    path = f"{folder}/rows.arrow"
    rows.write_ipc(path)
    return {"arrow": path}
