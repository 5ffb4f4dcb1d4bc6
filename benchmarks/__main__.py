"""python -m benchmarks DATA [--only accuracy|streams|additions|speed]"""

import argparse
from pathlib import Path

from benchmarks import accuracy, additions, speed, streams

parts = {"accuracy": accuracy.main, "streams": streams.main, "additions": additions.main, "speed": speed.main}
parser = argparse.ArgumentParser(description="Print the accuracy and speed tables of docs/benchmarks.md.")
parser.add_argument("data", type=Path, help="the folder of collections that docs/benchmarks.md describes")
parser.add_argument("--only", choices=parts)
arguments = parser.parse_args()
for name in [arguments.only] if arguments.only else parts:
    parts[name](arguments.data.absolute())
