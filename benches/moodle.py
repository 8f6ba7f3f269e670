"""Writes a Moodle download of darts programs, as untidy as real ones, and its grading worksheet."""

import csv
import io
import random
import unicodedata
import zipfile
from pathlib import Path

from product import GALLERY

NAMES = ["Ana", "José", "Iñaki", "Lucía", "Tomás", "Zoe"]
SURNAMES = ["Núñez Gil", "Pérez", "O'Higgins", "de la Peña", "Müller"]
HEADER = ["Identifier", "Full name", "Status", "Grade", "Maximum grade", "Last modified (grade)"]
LITTER = {"__MACOSX/._dardos.py": b"\0\5\26\7", ".DS_Store": b"\0\0\0\1Bud1", "informe.pdf": b"%PDF-1.4\n"}


def programs() -> list[Path]:
    """Right programs and wrong ones, about half and half."""
    folder = GALLERY / "dardos"
    right = [folder / "reference.py", *sorted(folder.glob("ok-*.py"))]
    return right * 2 + sorted(folder.glob("fault-*.py"))


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _upload(rng: random.Random, source: bytes) -> dict[str, bytes]:
    match rng.randrange(5):
        case 0:
            return {"Tarea 1 (final).py": source.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")}
        case 1:
            return {"tarea.zip": _zipped({"tarea/dardos.py": source} | LITTER)}
        case 2:
            return {"Nueva carpeta/código/main.py": source} | LITTER
        case 3:
            return {
                "dardos.py": source,
                "dardos.py~": source[:100],
                "dardos.exe": b"MZ" + rng.randbytes(20_000),
            }
    return {"dardos.py": source}


def write_class(download: Path, worksheet: Path, students: int) -> int:
    """Returns how many students handed in a program that can be marked."""
    rng = random.Random(0)
    sources = [path.read_bytes() for path in programs()]
    files: dict[str, bytes] = {}
    rows = [HEADER]
    markable = 0
    for student in range(students):
        name, participant = f"{rng.choice(NAMES)} {rng.choice(SURNAMES)}", 1000 + student
        rows.append([f"Participant {participant}", name, "Submitted for grading", "", "10.00", "-"])
        if student % 50 == 49:
            upload = rng.choice([{"tarea.pdf": b"%PDF-1.4\n"}, {"tarea.zip": b"PK\3\4 cut short"}])
        else:
            # No two alike, so that no cache could stand in for grading.
            upload = _upload(rng, sources[student % len(sources)] + f"\n# {participant}\n".encode())
            markable += 1
        spelling = unicodedata.normalize("NFD", name) if rng.random() < 0.3 else name
        folder = f"{spelling}_{participant}_assignsubmission_file{rng.choice(['', '_'])}"
        files |= {f"{folder}/{path}": content for path, content in upload.items()}
    download.write_bytes(_zipped(files))
    with worksheet.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return markable
