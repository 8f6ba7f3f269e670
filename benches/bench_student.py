"""Whole students whose programs are awkward to grade, each against an easy one."""

import json
from collections.abc import Iterator
from pathlib import Path

from product import GALLERY, Argument, binary
from timing import Bench, Row, Target, duration, require, run

# A line of each program that runs once a round, and what makes it pause there.
SLEEPERS = {
    "Java": (
        "ok-netbeans.java",
        "if (pa == 0 || pb == 0) break;",
        "try { Thread.sleep(MILLISECONDS); } catch (InterruptedException e) {}",
    ),
    "JavaScript": (
        "ok-eventos.js",
        "if (tiros.length < 6) return;",
        "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, MILLISECONDS);",
    ),
    "Python with threads": (
        "reference.py",
        "    print(apodos[1], puntos[1])",
        "; import threading, time; t = threading.Thread(target=time.sleep, args=[MILLISECONDS / 1000])"
        "; t.start(); t.join()",
    ),
}
USUAL_HEADERS = ("iostream", "string", "vector", "sstream", "cstdlib", "ctime", "cctype", "map")


def _grade(bench: Bench, verdict: str, *arguments: Argument) -> float:
    results = bench.folder / "results.json"
    seconds = run([binary(), "grade", *arguments, "--jobs", 1, "--format", "json"], stdout=results)
    verdicts = {submission["verdict"] for submission in json.loads(results.read_bytes())["submissions"]}
    require(verdicts == {verdict}, f"{arguments} gave {verdicts}")
    return seconds


def _class(bench: Bench, name: str, code: bytes, students: int) -> Path:
    folder = bench.folder / f"{students}-{name}".replace(".", "-")
    folder.mkdir()
    for number in range(students):
        (folder / f"{number}{name}").write_bytes(code)
    return folder


def _each(bench: Bench, verdict: str, game: str, classes: list[Path], *options: str) -> float:
    """The seconds a student, without what a run costs once: the larger class less the smaller."""
    few, many = (_grade(bench, verdict, game, folder, *options) for folder in classes)
    return (many - few) / (len(list(classes[1].iterdir())) - len(list(classes[0].iterdir())))


def puzzling(bench: Bench) -> Iterator[Row]:
    code = (GALLERY / "mastermind" / "reference.py").read_bytes()
    classes = [_class(bench, "a.py", code, students) for students in (1, 5)]
    odd, plain = bench.medians(
        lambda: _each(bench, "wrong", "mastermind", classes, "--rule", "length=5"),
        lambda: _each(bench, "pass", "mastermind", classes),
    )
    work = "A Mastermind student with 4 digits, where the assignment has 5"
    yield Row(work, duration(odd), f"a correct one: {duration(plain)}", odd / plain, "× the time", Target(5))


def _sleeper(bench: Bench, language: str) -> Row:
    name, line, pause = SLEEPERS[language]
    code = (GALLERY / "dardos" / name).read_bytes()
    require(line.encode() in code, f"{name} has changed")
    slow, quick = (
        code.replace(line.encode(), (line + pause.replace("MILLISECONDS", span)).encode())
        for span in ("1000", "0")
    )
    sleeps, wakes = (
        [_class(bench, prefix + name, text, students) for students in (1, 3)]
        for prefix, text in (("slow-", slow), ("quick-", quick))
    )
    paused, plain = bench.medians(
        lambda: _each(bench, "pass", "dardos", sleeps), lambda: _each(bench, "pass", "dardos", wakes)
    )
    work = f"A student who sleeps a second a round, {language}"
    return Row(
        work, duration(paused), f"with no sleep: {duration(plain)}", paused / plain, "× the time", Target(2)
    )


def sleepers(bench: Bench) -> Iterator[Row]:
    return (_sleeper(bench, language) for language in SLEEPERS)


def in_cpp(bench: Bench) -> Iterator[Row]:
    body = (GALLERY / "dardos" / "ok-stringstream.cpp").read_text("utf-8")
    includes = "\n".join(f"#include <{header}>" for header in USUAL_HEADERS)
    code = body.replace("#include <bits/stdc++.h>", includes)
    classes = [_class(bench, "a.cpp", code.encode(), students) for students in (4, bench.count(24, least=6))]
    graded, built = bench.medians(
        lambda: _each(bench, "pass", "dardos", classes),
        lambda: run(["c++", classes[0] / "0a.cpp", "-o", bench.folder / "program"]),
    )
    work = "A whole C++ student with the usual headers"
    yield Row(work, duration(graded), f"`c++`: {duration(built)}", graded / built, "× the time", Target(0.5))
