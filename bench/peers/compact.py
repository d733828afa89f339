from collections.abc import Callable
from typing import Any

from deltalake import DeltaTable, WriterProperties

# Left to itself it compacts to zstd, and sizes are compared under one codec.
SNAPPY = WriterProperties(compression="SNAPPY")


def load(_: dict[str, Any]) -> Callable[[str], object]:
    return lambda folder: DeltaTable(folder).optimize.compact(target_size=2**30, writer_properties=SNAPPY)


def outcome(_: object, folder: str) -> dict[str, str]:
    return {"table": folder}
