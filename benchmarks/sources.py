"""How reading scales: with the size of an export, with cores, and on a second reading.

The PDFs are copies of one in ../shared/data/files, each made distinct by a comment at its end.
"""

import argparse
import asyncio
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import peirce
from peirce_sources.isolation import stop_idle_workers

PAPER = Path(__file__).resolve().parents[2] / "shared/data/files/bmj_rct_2col.pdf"
SHAPES = {
    "ris": "TY  - JOUR\nTI  - {title}\nAU  - Lee, K\nAB  - {abstract}\nDO  - {doi}\nER  - \n\n",
    "nbib": "PMID- {n}\nTI  - {title}\nAB  - {abstract}\nLID - {doi} [doi]\n\n",
    "csv": '"{title}","{abstract}",{doi}\n',
    "bib": "@article{{k{n},\n title={{{title}}},\n abstract={{{abstract}}},\n doi={{{doi}}}\n}}\n",
}


class Cost(NamedTuple):
    """`cpu` includes that of worker processes."""

    wall: float
    cpu: float


def cost(work: Callable[[], object]) -> Cost:
    def cpu() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    wall, used = time.perf_counter(), cpu()
    work()
    wall = time.perf_counter() - wall
    stop_idle_workers()
    return Cost(wall, cpu() - used)


def read(path: Path, home: Path, rows: int) -> None:
    async def listing() -> int:
        async with peirce.connect(home) as client:
            return sum(row.status != "failed" for row in (await client.sources(path)).sources)

    if (found := asyncio.run(listing())) != rows:
        raise SystemExit(f"{path.name} gave {found} records, not {rows}")


def export(folder: Path, shape: str, count: int) -> Path:
    """One record in ten repeats an earlier one's DOI and title, as in merged searches."""
    rng = random.Random(count)
    words = ["".join(rng.choices("aeioulmnrst", k=rng.randint(3, 10))) for _ in range(5000)]

    def sentence() -> str:
        return " ".join(rng.choices(words, k=18)).capitalize() + "."

    lines, title, doi = ["Title,Abstract,DOI\n"] if shape == "csv" else [], "", ""
    for n in range(1, count + 1):
        if n % 10:
            title, doi = sentence(), f"10.5555/{n}"
        labels = ("BACKGROUND", "METHODS", "RESULTS", "CONCLUSIONS")
        abstract = " ".join(f"{label}: {sentence()} {sentence()}" for label in labels)
        lines.append(SHAPES[shape].format(n=n, title=title, abstract=abstract, doi=doi))
    path = folder / f"{count}.{shape}"
    path.write_text("".join(lines))
    return path


def exports(folder: Path, shapes: list[str], records: int) -> bool:
    passed = True
    for shape in shapes:
        costs = []
        for count in (records // 10, records):
            path, home = export(folder, shape, count), folder / f"home-{shape}-{count}"
            costs.append(cost(lambda: read(path, home, count)))  # noqa: B023
        small, large = costs
        passed &= large.cpu <= 12 * small.cpu
        print(
            f"{shape}: {records:,} records take {large.cpu / small.cpu:.1f}× the CPU time of "
            f"{records // 10:,} ({large.cpu:.1f} s and {small.cpu:.1f} s; at most 12×)"
        )
    return passed


def pdfs(folder: Path, count: int) -> bool:
    library = folder / "pdfs"
    library.mkdir()
    for n in range(count):
        (library / f"{n}.pdf").write_bytes(PAPER.read_bytes() + f"\n% copy {n}\n".encode())
    first, again = (cost(lambda: read(library, folder / "home", count)) for _ in range(2))
    print(
        f"{count} PDFs: {first.wall:.1f} s, keeping {first.cpu / first.wall:.1f} of "
        f"{os.cpu_count()} cores busy\n"
        f"read again: {first.wall / again.wall:.0f}× faster, and {first.cpu / again.cpu:.0f}× in "
        f"CPU time ({again.wall:.2f} s; at least 20×)"
    )
    arguments = [Path(sys.executable).with_name("peirce"), "sources", library, "--json"]
    settings = {**os.environ, "PEIRCE_HOME": str(folder / "home")}
    whole = cost(lambda: subprocess.run(arguments, env=settings, check=True, capture_output=True))
    print(f"read again by a new process, start-up included: {whole.cpu:.2f} s of CPU time")
    return first.wall >= 20 * again.wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=20_000)
    parser.add_argument("--formats", nargs="*", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--pdfs", type=int, default=24)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        read(export(folder, "ris", 10), folder / "warm-up", 10)
        passed = exports(folder, options.formats, options.records)
        if options.pdfs and PAPER.exists():
            passed &= pdfs(folder, options.pdfs)
        elif options.pdfs:
            print("PDFs: not measured, since ../shared is absent")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
