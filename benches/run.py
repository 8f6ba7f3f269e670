#!/usr/bin/env python3
"""Measures arbitro against baselines in the same run, and prints a Markdown table.

Set ARBITRO to measure that binary instead of a fresh release build. Needs Linux, cc and GNU time.
"""

import argparse
import os
import platform
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import bench_check
import bench_class
import bench_exercise
import bench_game
import bench_memory
import bench_replay
import bench_serve
import bench_student
from product import arbitro, print_table
from timing import Bench, Row

BENCHMARKS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "replay-json": bench_replay.json_lines,
    "replay-yaml": bench_replay.yaml,
    "replay-million": bench_replay.million,
    "check-canonical": bench_check.canonical,
    "check-reworded": bench_check.reworded,
    "game-python": bench_game.in_python,
    "game-c": bench_game.in_c,
    "game-java": bench_game.in_java,
    "game-node": bench_game.in_javascript,
    "student-puzzling": bench_student.puzzling,
    "student-sleeping": bench_student.sleepers,
    "student-cpp": bench_student.in_cpp,
    "memory-recordings": bench_memory.recordings,
    "memory-refusals": bench_memory.refusals,
    "serve": bench_serve.at_once,
    "exercise": bench_exercise.in_python,
    "class-cores": bench_class.cores,
    "class-moodle": bench_class.moodle,
}


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    model = next(models, platform.machine())
    return f"{len(os.sched_getaffinity(0))} cores of {model}, Linux {platform.release()}"


def rows(names: list[str], scale: float, repeats: int) -> Iterator[list[str]]:
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            yield from (row.cells() for row in BENCHMARKS[name](Bench(Path(folder), scale, repeats)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", help=f"names or their beginnings (default: all): {', '.join(BENCHMARKS)}"
    )
    parser.add_argument(
        "--scale", type=float, default=1, help="multiplies every size; targets are meant for 1"
    )
    parser.add_argument("--repeats", type=int, default=5, help="runs behind each median")
    options = parser.parse_args()
    for prefix in options.names:
        if not any(name.startswith(prefix) for name in BENCHMARKS):
            parser.error(f"no benchmark begins with {prefix}")
    names = [name for name in BENCHMARKS if name.startswith(tuple(options.names or [""]))]
    print(f"{arbitro('--version').strip()} on {machine()}. Medians of {options.repeats} interleaved runs.\n")
    header = ("Work", "Measured", "Baseline", "Figure", "Target", "Result")
    print_table(header, rows(names, options.scale, options.repeats))


if __name__ == "__main__":
    main()
