from collections.abc import Callable
from typing import Any

import pyarrow as pa
from deltalake import DeltaTable


def load(params: dict[str, Any]) -> Callable[[str], object]:
    source = pa.ipc.open_file(params["arrow"]).read_all()

    def merge(folder: str) -> object:
        # Without streaming, delta-rs may skip files by the source's statistics.
        table = DeltaTable(folder)
        merger = table.merge(source, "t.id = s.id", source_alias="s", target_alias="t", streamed_exec=False)
        return merger.when_matched_update_all().when_not_matched_insert_all().execute()

    return merge


def outcome(_: object, folder: str) -> dict[str, str]:
    return {"table": folder}
