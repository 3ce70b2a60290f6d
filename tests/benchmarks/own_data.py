"""Lesson 11 on 100,000 rows of 50 features."""

import multiprocessing
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
from lesson_runner import Lesson


def run(path):
    edits = {"FILE = None": f"FILE = {str(path)!r}", '"alcohol"': '"y"', "DEGREE = 3": "DEGREE = 1"}
    began = time.perf_counter()
    Lesson("11", edits)
    return time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def report():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(100_000, 50))
    y = x @ rng.normal(size=50) + 5 * rng.normal(size=len(x))
    header = ",".join([*(f"x{j}" for j in range(50)), "y"])
    for kind, target in [("regression", y), ("classification", y > 0)]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "large.csv")
            np.savetxt(path, np.column_stack([x, target]), "%.6g", ",", header=header, comments="")
            with multiprocessing.get_context("fork").Pool(1) as pool:
                seconds, gigabytes = pool.apply(run, [path])
        print(f"{kind}: {seconds:.0f} s (≤ 60), peak {gigabytes:.1f} GB (≤ 2)")
