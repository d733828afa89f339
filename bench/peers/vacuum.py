import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from deltalake import DeltaTable


def load(_: dict[str, Any]) -> Callable[[str], None]:
    def vacuum(folder: str) -> None:
        DeltaTable(folder).vacuum(retention_hours=0, enforce_retention_duration=False, dry_run=False, full=True)

    return vacuum


def outcome(_: None, folder: str) -> dict[str, Any]:
    left = sorted(str(path.relative_to(folder)) for path in Path(folder).glob("part=*/*.parquet"))
    return {"value": {"files": len(left), "hash": hashlib.sha256("\n".join(left).encode()).hexdigest()}}
