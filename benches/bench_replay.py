"""Replay against a plain Python script, and at ten times the size."""

import filecmp
import statistics
from collections.abc import Iterator
from pathlib import Path

from product import binary
from timing import Bench, Command, Row, Target, duration, peers, require, run, run_with_peak


def _generate(bench: Bench, count: int, suffix: str) -> Path:
    path = bench.folder / f"{count}.{suffix}"
    syntax = "json" if suffix == "jsonl" else "yaml"
    run([binary(), "generate", "dardos", "--count", count, "--seed", 1, "--format", syntax], stdout=path)
    return path


def _replay(path: Path) -> Command:
    return [binary(), "replay", path, "--show", "stdout"]


def _against_python(bench: Bench, suffix: str, title: str, target: Target) -> Row:
    count = bench.count(100_000, least=2)
    games = _generate(bench, count, suffix)
    script: Command = [peers() / "python", Path(__file__).with_name("plain_replay.py"), games]
    outputs = bench.folder / "ours.txt", bench.folder / "plain.txt"
    run(_replay(games), stdout=outputs[0])
    run(script, stdout=outputs[1])
    require(filecmp.cmp(*outputs, shallow=False), "the Python script prints something else")
    ours, plain = bench.medians(lambda: run(_replay(games)), lambda: run(script))
    work = f"Replay {count:,} darts games from {title}"
    return Row(work, duration(ours), f"Python: {duration(plain)}", plain / ours, "× as fast", target)


def json_lines(bench: Bench) -> Iterator[Row]:
    yield _against_python(bench, "jsonl", "JSON Lines", Target(5, is_floor=True))


def yaml(bench: Bench) -> Iterator[Row]:
    yield _against_python(bench, "yaml", "YAML", Target(8, is_floor=True))


def million(bench: Bench) -> Iterator[Row]:
    count = bench.count(100_000)
    for suffix in ("jsonl", "yaml"):
        commands = [_replay(_generate(bench, size, suffix)) for size in (count, 10 * count)]
        samples = [[run_with_peak(command) for command in commands] for _ in range(bench.repeats)]
        small, large = (statistics.median(pair[size][0] for pair in samples) for size in (0, 1))
        small_peak, large_peak = (max(pair[size][1] for pair in samples) for size in (0, 1))
        work = f"Replay {10 * count:,} games (.{suffix})"
        yield Row(
            f"{work}, peak memory",
            f"{large_peak:.1f} MB",
            f"a tenth: {small_peak:.1f} MB",
            large_peak,
            " MB",
            Target(64),
        )
        # Linear, with a fifth allowed for noise.
        growth = large / small / 10
        yield Row(
            f"{work}, time",
            duration(large),
            f"a tenth: {duration(small)}",
            growth,
            "× the time a game",
            Target(1.2),
        )
