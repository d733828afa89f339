import hashlib
from collections.abc import Callable
from typing import Any

from deltalake import DeltaTable


def load(params: dict[str, Any]) -> Callable[[str], list[str]]:
    return lambda _: DeltaTable(params["table"]).file_uris()


def outcome(uris: list[str], _: str) -> dict[str, object]:
    names = sorted(uri.rpartition("/")[2] for uri in uris)
    return {"value": {"files": len(names), "hash": hashlib.sha256("\n".join(names).encode()).hexdigest()}}
