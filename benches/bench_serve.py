"""A class that uploads to the practice server all at once, from one address, several times over."""

import json
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from product import GALLERY, binary
from timing import ENVIRONMENT, Bench, Row, Target, duration, require

# Each program with its verdict. A tenth of the class are runaways, and they come first.
RUNAWAYS = [
    ("verdict-timeout-loop.py", "timeout"),
    ("verdict-flood.py", "flood"),
    ("verdict-timeout-sleep.py", "timeout"),
    ("verdict-memory-c.c", "memory"),
]
ORDINARY = [("reference.py", "pass"), ("fault-bounce-per-dart.py", "wrong"), ("ok-fgets.c", "pass")]


def _upload(address: str, name: str, verdict: str) -> float:
    head = f'--corte\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
    body = head.encode() + (GALLERY / "dardos" / name).read_bytes() + b"\r\n--corte--\r\n"
    headers = {"Content-Type": "multipart/form-data; boundary=corte", "Accept": "application/json"}
    direct, start = urllib.request.build_opener(urllib.request.ProxyHandler({})), time.perf_counter()
    with direct.open(urllib.request.Request(f"{address}grade", body, headers)) as response:
        found = json.load(response)["verdict"]
    require(found == verdict, f"{name} got {found}")
    return time.perf_counter() - start


def _wave(address: str, students: int, runaways: int) -> float:
    """The median wait of those whose programs do not run away."""
    uploads = [RUNAWAYS[at % len(RUNAWAYS)] for at in range(runaways)]
    uploads += [ORDINARY[at % len(ORDINARY)] for at in range(students - runaways)]
    with ThreadPoolExecutor(students) as pool:
        waits = list(pool.map(lambda upload: _upload(address, *upload), uploads))
    return statistics.median(waits[runaways:])


def _peak(pid: int) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


def _traces(pid: int, folder: Path) -> tuple[int, int, int]:
    """Its child processes, its open files and what is in its temporary folder, once it has settled."""
    time.sleep(1)
    children = sum(len(task.read_text().split()) for task in Path(f"/proc/{pid}/task").glob("*/children"))
    return children, len(list(Path(f"/proc/{pid}/fd").iterdir())), len(list(folder.rglob("*")))


def at_once(bench: Bench) -> Iterator[Row]:
    students, temporary = bench.count(60, least=10), bench.folder / "tmp"
    temporary.mkdir()
    command = [str(binary()), "serve", "dardos", "--port", "0"]
    environment = ENVIRONMENT | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip() if server.stdout else ""
            _wave(address, len(ORDINARY), 0)
            calm, before = _wave(address, students, 0), _traces(server.pid, temporary)
            waits, peaks = [], []
            for _ in range(3):
                waits.append(_wave(address, students, students // 10))
                peaks.append(_peak(server.pid))
            after = _traces(server.pid, temporary)
        finally:
            server.terminate()
    require(after == before and after[0] == 0, f"something was left behind: {before}, and then {after}")
    work, wait = f"{students} uploads at once, a tenth of them runaways", statistics.median(waits)
    baseline = f"with none: {duration(calm)}"
    yield Row(f"{work}, median wait of the others", duration(wait), baseline, wait / calm, "× the time")
    measured, baseline = f"{peaks[-1]:.1f} MB after three times", f"after one: {peaks[0]:.1f} MB"
    yield Row(
        f"{work}, the server's peak memory",
        measured,
        baseline,
        peaks[-1] / peaks[0],
        "× the memory",
        Target(1.25),
    )
