from collections.abc import Callable
from typing import Any

from deltalake import DeltaTable


def load(params: dict[str, Any]) -> Callable[[str], object]:
    return lambda folder: DeltaTable(folder).delete(params["where"])


def outcome(_: object, folder: str) -> dict[str, str]:
    return {"table": folder}
