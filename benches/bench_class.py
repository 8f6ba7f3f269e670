"""Whole classes: on one core and on two, and from a Moodle download to a filled worksheet."""

import csv
import json
import os
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from moodle import write_class
from product import binary
from timing import ENVIRONMENT, Bench, Row, Target, duration, require, run, run_with_peak


def cores(bench: Bench) -> Iterator[Row]:
    available = sorted(os.sched_getaffinity(0))
    require(len(available) >= 2, "this machine has one core")
    students, download = bench.count(40, least=2), bench.folder / "class.zip"
    write_class(download, bench.folder / "worksheet.csv", students)

    def on(count: int) -> float:
        chosen = ",".join(map(str, available[:count]))
        command = ["taskset", "--cpu-list", chosen, str(binary()), "grade", "dardos", str(download)]
        return run([*command, "--jobs", count, "--format", "csv"], stdout=bench.folder / f"{count}.csv")

    one, two = bench.medians(lambda: on(1), lambda: on(2))
    require(
        (bench.folder / "1.csv").read_bytes() == (bench.folder / "2.csv").read_bytes(), "the marks differ"
    )
    work = f"A class of {students} on two cores"
    yield Row(
        work, duration(two), f"one core: {duration(one)}", one / two, "× as fast", Target(1.7, is_floor=True)
    )


def _to_worksheet(bench: Bench, students: int) -> tuple[float, float]:
    download, worksheet, out = (bench.folder / f"{students}{suffix}" for suffix in (".zip", ".csv", "-out"))
    markable = write_class(download, worksheet, students)
    measured = run_with_peak([binary(), "grade", "dardos", download, "--out", out, "--worksheet", worksheet])
    with (out / "worksheet.csv").open(encoding="utf-8-sig", newline="") as file:
        filled = sum(bool(row["Grade"]) for row in csv.DictReader(file))
    require(filled == markable, f"{filled} marks were filled in, not {markable}")
    return measured


def _decision(out: Path) -> float:
    """The median time that the desk takes to save a mark, draw the reports and show the next student."""
    students = json.loads((out / "results.json").read_bytes())["submissions"][:3]
    command, times = [str(binary()), "review", str(out)], []
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(
        command, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            address = server.stdout.readline().strip() if server.stdout else ""
            for student in students:
                form, start = f"files={student['files']}&score=5".encode(), time.perf_counter()
                with direct.open(f"{address}student?id={student['id']}", form) as response:
                    response.read()
                times.append(time.perf_counter() - start)
        finally:
            server.terminate()
    return statistics.median(times)


def moodle(bench: Bench) -> Iterator[Row]:
    """Not repeated, since each run is long and already a mean over its students."""
    few = bench.count(300)
    (small, small_peak), (large, large_peak) = _to_worksheet(bench, few), _to_worksheet(bench, 10 * few)
    work = f"A Moodle zip of {10 * few:,} to a filled worksheet"
    yield Row(
        f"{work}, time",
        f"{duration(large)}, {duration(large / few / 10)} a student",
        f"{few}: {duration(small)}, {duration(small / few)} a student",
        large / small / 10,
        "× the time a student",
        # Flat, with a fifth allowed for noise.
        Target(1.2),
    )
    yield Row(
        f"{work}, peak memory",
        f"{large_peak:.1f} MB",
        f"{few}: {small_peak:.1f} MB",
        large_peak / small_peak,
        "× the memory",
        # Flat, but for the zip's directory and a line of the roster for each student.
        Target(1.25),
    )
    short, long = (_decision(bench.folder / f"{students}-out") for students in (few, 10 * few))
    yield Row(
        f"One decision at the desk, in a class of {10 * few:,}",
        duration(long),
        f"{few}: {duration(short)}",
        long / short,
        "× the time",
        # It may grow with the class, and no faster.
        Target(10),
    )
