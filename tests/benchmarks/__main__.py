"""`python tests/benchmarks [PART ...]` prints the figures in docs/performance.md."""

import argparse
import importlib
import os
import platform
import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

PARTS = ["sliders", "formulas", "memory", "book", "own_data"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", metavar="PART", nargs="*", help=f"any of {', '.join(PARTS)}")
chosen = parser.parse_args().parts or PARTS
if unknown := set(chosen) - set(PARTS):
    parser.error(f"no such part: {', '.join(unknown)}")
print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
for part in chosen:
    module = importlib.import_module(part)
    print(f"\n== {module.__doc__.splitlines()[0]}", flush=True)
    module.report()
