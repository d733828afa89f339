"""The other end of processes.js: JSON calls on stdin, answers on descriptor 3."""

import json
import os
import sys


def serve(target: object) -> None:
    with os.fdopen(3, "w") as answers:
        for line in sys.stdin:
            call = json.loads(line)
            print(json.dumps(getattr(target, call["name"])(*call["args"])), file=answers, flush=True)
