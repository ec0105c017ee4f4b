"""Rows that compare two measurements, and the ways of taking one."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
Measurement = Callable[[], float]


@dataclass(frozen=True)
class Row:
    name: str
    unit: str
    first: Measurement
    # None where the peer was not given.
    second: Measurement | None
    target: float | None = None
    # Noise only adds time, so the least figure is the truest, unless scheduling is the subject.
    summary: Callable[[Sequence[float]], float] = min


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[str, str]
    rows: list[Row]
    # True if the second column is a peer, so that second/first is our lead and must reach the
    # target. Otherwise it is our own cost, and must stay within the target.
    against_peer: bool = True


@dataclass(frozen=True)
class Result:
    row: Row
    first: float
    second: float | None

    @property
    def ratio(self) -> float | None:
        return None if self.second is None else self.second / self.first


def take_turns(row: Row, turns: int, progress: Callable[[int], None]) -> Result:
    """Alternates the two sides, so that both meet the same load on the machine."""
    firsts, seconds = [], []
    for turn in range(turns):
        progress(turn)
        firsts.append(row.first())
        if row.second:
            seconds.append(row.second())
    return Result(row, row.summary(firsts), row.summary(seconds) if seconds else None)


def environment(libraries: Path | None) -> dict[str, str]:
    """Leaves out whatever would choose another runtime or turn on diagnostics."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("LD_", "OBJC_"))}
    return kept | ({"LD_LIBRARY_PATH": str(libraries)} if libraries else {})


def reported(command: Command, libraries: Path | None, figure: str) -> Measurement:
    """A figure that the program measures itself and prints as "figure<TAB>number"."""

    def measure() -> float:
        output = subprocess.check_output(command, env=environment(libraries), text=True)
        return float(dict(line.split("\t") for line in output.splitlines())[figure])

    return measure


def elapsed(
    command: Command,
    libraries: Path | None,
    inputs: Mapping[str, bytes] | None = None,
    repeats: int = 1,
) -> Measurement:
    """Milliseconds from start to exit, in a new directory that holds only `inputs`."""

    def once() -> float:
        variables = environment(libraries)
        with tempfile.TemporaryDirectory() as directory:
            for name, content in (inputs or {}).items():
                Path(directory, name).write_bytes(content)
            start = time.perf_counter()
            subprocess.run(command, cwd=directory, env=variables, capture_output=True, check=True)
            return (time.perf_counter() - start) * 1000

    return lambda: min(once() for _ in range(repeats))
