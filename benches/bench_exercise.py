"""A class on an exercise, against merely starting each of its programs once for every input."""

import json
from collections.abc import Iterator

from product import ROOT, arbitro, binary
from timing import Bench, Row, Target, duration, python, require, run

EXERCISE = ROOT / "fixtures" / "exercises" / "media"


def in_python(bench: Bench) -> Iterator[Row]:
    """The sample exercise's Python programs in turn: right ones, wrong ones, and one with extra questions."""
    students, folder = bench.count(50, least=5), bench.folder / "class"
    models = sorted((EXERCISE / "class").glob("*.py"))
    folder.mkdir()
    programs = [folder / f"{models[at % len(models)].stem}-{at}.py" for at in range(students)]
    for at, program in enumerate(programs):
        program.write_text(f"# {at}\n{models[at % len(models)].read_text('utf-8')}", "utf-8")
    inputs = len(json.loads(arbitro("audit", EXERCISE / "tarea.yaml", "--format", "json"))["inputs"])
    empty, results = bench.folder / "empty.py", bench.folder / "results.json"
    empty.touch()

    def judge() -> float:
        options = ["--jobs", "1", "--format", "json"]
        return run([binary(), "grade", EXERCISE / "tarea.yaml", folder, *options], stdout=results)

    def bare() -> float:
        # The least that a start can cost: no `site`, nothing to compile and nothing to read.
        return sum(run([python(), "-S", empty]) for _ in range(students * inputs))

    graded, started = bench.medians(judge, bare)
    for submission in json.loads(results.read_bytes())["submissions"]:
        is_right = submission["id"].startswith("ok-")
        require((submission["verdict"] == "pass") == is_right, f"{submission['id']} got the wrong verdict")
    yield Row(
        f"An exercise, {students} Python programs on one core",
        duration(graded),
        f"{students * inputs:,} starts: {duration(started)}",
        graded / started,
        "× the time",
        Target(0.5),
    )
