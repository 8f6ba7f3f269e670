"""One darts game, under the judge and under its peers, against merely starting the program.

A tool's fixed costs, such as starting up and building, are removed by timing many games less a few.
"""

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from product import GALLERY, arbitro, binary
from timing import Bench, Command, Row, Target, duration, peers, python, require, run

CHECKS = Path(__file__).with_name("check50_darts")
SHELL_LOOP = 'for game in "$0"/*.in; do timeout 5 "$@" <"$game" | diff - "${game%.in}.out" || exit; done'


def _games(triples: int) -> list[str]:
    """Finished games of five, five and six rounds in turn: 33 typed lines on average."""
    lines = arbitro("generate", "dardos", "--count", 1000 + 100 * triples, "--format", "json").splitlines()
    short, long = ([line for line in lines if _suits(line, rounds)] for rounds in (5, 6))
    require(len(short) >= 2 * triples and len(long) >= triples, "too few games of the right length")
    return [game for at in range(triples) for game in (short[2 * at], short[2 * at + 1], long[at])]


def _suits(line: str, rounds: int) -> bool:
    game = json.loads(line)
    # The C program cuts nicknames by bytes.
    return len(game["throws"]) == 6 * rounds and "".join(game["players"]).isascii()


class _Contest:
    """The ways to put one program through the same games. Each method gives the seconds a game."""

    def __init__(self, bench: Bench, source: Path, program: Command, triples: int = 300) -> None:
        self.folder, self.source, self.program = bench.folder, source, program
        games = _games(bench.count(triples, least=4))
        self.few, self.many, self.pairs = (
            self.folder / name for name in ("few.jsonl", "many.jsonl", "pairs")
        )
        self.few.write_text("\n".join(games[:3]), "utf-8")
        self.many.write_text("\n".join(games), "utf-8")
        arbitro("replay", self.many, "--out", self.pairs)
        self.inputs = sorted(self.pairs.glob("*.in"))

    def bare(self) -> float:
        return sum(run(self.program, stdin=game) for game in self.inputs) / len(self.inputs)

    def judge(self) -> float:
        (few, few_games), (many, many_games) = self._grade(self.few), self._grade(self.many)
        return (many - few) / (many_games - few_games)

    def _grade(self, fixtures: Path) -> tuple[float, int]:
        results = self.folder / "results.json"
        options: Command = ["--fixtures", fixtures, "--jobs", 1, "--format", "json"]
        seconds = run([binary(), "grade", "dardos", self.source, *options], stdout=results)
        [submission] = json.loads(results.read_bytes())["submissions"]
        require(submission["verdict"] == "pass", f"{self.source.name} did not pass")
        return seconds, submission["games"]

    def shell(self) -> float:
        return run(["bash", "-c", SHELL_LOOP, self.pairs, *self.program]) / len(self.inputs)

    def check50(self, sleeps: str, most: int) -> float:
        count = min(most, len(self.inputs))
        return (self._check50(sleeps, count) - self._check50(sleeps, 1)) / (count - 1)

    def _check50(self, sleeps: str, count: int) -> float:
        # check50 copies its working folder, and refuses an empty one.
        handed_in = self.folder / "handed-in"
        handed_in.mkdir(exist_ok=True)
        (handed_in / self.source.name).write_bytes(self.source.read_bytes())
        program = shlex.join(map(str, self.program))
        settings = [f"GAMES={self.pairs}", f"COUNT={count}", f"PROGRAM={program}", f"SLEEPS={sleeps}"]
        return run(
            ["env", "-C", handed_in, *settings, peers() / "check50", "--dev", CHECKS, "--output", "json"]
        )


def _rows(bench: Bench, language: str, contest: _Contest, target: Target) -> Iterator[Row]:
    tools = {
        "arbitro, sandboxed": contest.judge,
        "a shell loop with `timeout` and `diff`": contest.shell,
        "check50 with its sleeps off": lambda: contest.check50("off", most=100),
        "check50 as shipped": lambda: contest.check50("on", most=bench.count(4, least=2)),
    }
    bare, *times = bench.medians(contest.bare, *tools.values())
    for (tool, task), seconds in zip(tools.items(), times, strict=True):
        work, baseline = f"One darts game, {language}: {tool}", f"starting it: {duration(bare)}"
        yield Row(
            work,
            duration(seconds),
            baseline,
            seconds / bare,
            "× the time",
            target if task == contest.judge else None,
        )


def in_python(bench: Bench) -> Iterator[Row]:
    source = GALLERY / "dardos" / "reference.py"
    # arbitro starts this program without `site`, so the baselines do too.
    yield from _rows(bench, "Python", _Contest(bench, source, [python(), "-S", source]), Target(0.38))


def in_c(bench: Bench) -> Iterator[Row]:
    source, program = GALLERY / "dardos" / "ok-fgets.c", bench.folder / "program"
    run(["cc", "-O2", source, "-o", program])
    yield from _rows(bench, "C", _Contest(bench, source, [program]), Target(2.6))


def _alone(bench: Bench, language: str, contest: _Contest, target: Target) -> Row:
    bare, judged = bench.medians(contest.bare, contest.judge)
    work, baseline = f"One darts game, {language}: arbitro, sandboxed", f"starting it: {duration(bare)}"
    return Row(work, duration(judged), baseline, judged / bare, "× the time", target)


def in_java(bench: Bench) -> Iterator[Row]:
    """It reads with a Scanner, as most do. The baseline is plain `javac` and `java`."""
    source = GALLERY / "dardos" / "ok-names-apart-turn-totals-tie.java"
    name = re.findall(r"(?m)^(?:public )?class (\w+)", source.read_text("utf-8"))[0]
    (bench.folder / f"{name}.java").write_bytes(source.read_bytes())
    run(["javac", "-encoding", "UTF-8", bench.folder / f"{name}.java"])
    contest = _Contest(bench, source, ["java", "-cp", bench.folder, name], triples=40)
    # It asks for each name on a line of its own.
    for game in contest.inputs:
        game.write_text(game.read_text("utf-8").replace(" ", "\n", 1), "utf-8")
    yield _alone(bench, "Java", contest, Target(0.5))


def in_javascript(bench: Bench) -> Iterator[Row]:
    source = GALLERY / "dardos" / "ok-eventos.js"
    yield _alone(bench, "JavaScript", _Contest(bench, source, ["node", source], triples=40), Target(1.0))
