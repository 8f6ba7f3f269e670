"""Times commands against each other, and describes a measurement."""

import functools
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from product import ROOT, Argument

# Nothing else is inherited: PYTHONUNBUFFERED, for one, would slow the baselines.
ENVIRONMENT = {"LANG": "C.UTF-8"} | {
    key: os.environ[key]
    for key in ("PATH", "HOME", "TMPDIR", "PYENV_ROOT", "PYENV_VERSION")
    if key in os.environ
}

Command = Sequence[Argument]


@dataclass(frozen=True)
class Bench:
    """The settings of a run, and a scratch folder."""

    folder: Path
    scale: float
    repeats: int

    def count(self, full: int, least: int = 1) -> int:
        return max(least, round(full * self.scale))

    def medians(self, *tasks: Callable[[], float]) -> list[float]:
        """Takes turns among the tasks, so that a change of load touches them all alike."""
        rounds = [[task() for task in tasks] for _ in range(self.repeats)]
        return [statistics.median(samples) for samples in zip(*rounds, strict=True)]


@dataclass(frozen=True)
class Target:
    bound: float
    is_floor: bool = False

    def is_met(self, figure: float) -> bool:
        return figure >= self.bound if self.is_floor else 0 < figure <= self.bound


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    baseline: str
    figure: float
    unit: str
    target: Target | None = None

    def cells(self) -> list[str]:
        cells = [self.work, self.measured, self.baseline, f"{self.figure:.2f}{self.unit}"]
        if self.target is None:
            return [*cells, "", ""]
        bound = f"{'at least' if self.target.is_floor else 'at most'} {self.target.bound:g}"
        return [*cells, bound, "met" if self.target.is_met(self.figure) else "**missed**"]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.2f} ms"


def run(command: Command, stdin: Path | None = None, stdout: Path | None = None) -> float:
    """The wall time of a command that must succeed, started with no shell and little overhead."""
    words = [str(word) for word in command]
    program = shutil.which(words[0])
    if program is None:
        raise SystemExit(f"{words[0]} is not installed")
    with tempfile.TemporaryFile() as errors:
        files = [
            (os.POSIX_SPAWN_OPEN, 0, str(stdin or os.devnull), os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, str(stdout or os.devnull), os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644),
        ]
        actions = [*files, (os.POSIX_SPAWN_DUP2, errors.fileno(), 2)]
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(program, words, ENVIRONMENT, file_actions=actions), 0)
        seconds = time.perf_counter() - start
        if status != 0:
            errors.seek(0)
            code = os.waitstatus_to_exitcode(status)
            raise SystemExit(
                f"{' '.join(words)} exited with {code}:\n{errors.read(4000).decode(errors='replace')}"
            )
    return seconds


def run_with_peak(command: Command) -> tuple[float, float]:
    """Wall time, and the peak memory in MB of the largest process."""
    # Through GNU time, because a child of ours would start out charged with this script's memory.
    with tempfile.NamedTemporaryFile("r") as report:
        seconds = run(["time", "--format=%M", f"--output={report.name}", *command])
        return seconds, int(report.read()) * 1024 / 1e6


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise SystemExit(f"the measurement is void: {complaint}")


@functools.cache
def python() -> Path:
    """The interpreter that the judge would use, without any shim before it."""
    return Path(
        subprocess.check_output(["python3", "-c", "import sys; print(sys.executable)"], text=True).strip()
    )


@functools.cache
def peers() -> Path:
    """The bin folder of an environment that holds requirements.txt."""
    folder = ROOT / "target" / "bench-venv" / "bin"
    if not (folder / "pip").exists():
        subprocess.run([python(), "-m", "venv", folder.parent], check=True)
    install = [
        "install",
        "-q",
        "--disable-pip-version-check",
        "-r",
        str(ROOT / "benches" / "requirements.txt"),
    ]
    subprocess.run([folder / "pip", *install], check=True)
    return folder
