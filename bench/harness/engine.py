"""A peer's process for one workload. engine.js is its twin for Siltlake."""

import gc
import importlib
import os
import re
import resource
import sys
import time
from pathlib import Path
from typing import Any

from .serve import serve


def usage_peak(who: int) -> int:
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


class Engine:
    result: object = None

    def load(self, name: str, params: dict[str, Any]) -> None:
        os.environ.update(params.get("env", {}))
        self.module = importlib.import_module(f"peers.{name}")
        self.operation = self.module.load(params)

    def run(self, folder: str) -> float:
        # One run's result must not count towards the next one's time or memory.
        self.result = None
        gc.collect()
        start = time.perf_counter()
        self.result = self.operation(folder)
        return time.perf_counter() - start

    def peak(self) -> int:
        """Of this process or, where the work is to start a program, of that program."""
        # On Linux, getrusage starts from the size of the parent process.
        status = Path("/proc/self/status")
        found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
        own = int(found[1]) * 1024 if found else usage_peak(resource.RUSAGE_SELF)
        return max(own, usage_peak(resource.RUSAGE_CHILDREN))

    def outcome(self, folder: str) -> object:
        return self.module.outcome(self.result, folder)


serve(Engine())
