from collections.abc import Callable
from typing import Any

from deltalake import DeltaTable

from .compact import SNAPPY


def load(params: dict[str, Any]) -> Callable[[str], object]:
    return lambda folder: DeltaTable(folder).optimize.z_order(
        params["zOrderBy"], target_size=params["targetSize"], writer_properties=SNAPPY
    )


def outcome(_: object, folder: str) -> dict[str, str]:
    return {"table": folder}
