"""Starts a program that describes a table as JSON: the given command, or else Python with delta-rs."""

import json
import subprocess
import sys
from collections.abc import Callable
from typing import Any

DESCRIBE = """
import json, sys
from deltalake import DeltaTable
table = DeltaTable(sys.argv[1])
print(json.dumps({"id": table.metadata().id, "version": table.version(), "numFiles": len(table.file_uris())}))
"""


def load(params: dict[str, Any]) -> Callable[[str], bytes]:
    command = [*params.get("command", [sys.executable, "-c", DESCRIBE]), params["table"]]
    return lambda _: subprocess.check_output(command, stdin=subprocess.DEVNULL)


def outcome(output: bytes, _: str) -> dict[str, object]:
    detail = json.loads(output)
    return {"value": [detail["id"], int(detail["version"]), int(detail["numFiles"])]}
