#!/usr/bin/env python3
"""Runs Debian's own Objective-C programs on GCC's runtime, then on ours by both ways in.

Status, output, standard error and the files written must be the same, and the dynamic loader's
log must show that every runtime function the program uses came from our library.
"""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import debian_inputs

ARCHIVE = debian_inputs.zip_archive(200)
PROPERTY_LIST = debian_inputs.property_list(500)
HEADER = debian_inputs.documented_header(4, 10)
INPUTS = {
    "good.zip": ARCHIVE,
    "cut.zip": ARCHIVE[:3000],
    "corrupt.zip": ARCHIVE[:52] + bytes(8) + ARCHIVE[60:],
    "text.zip": b"This is no archive.\n",
    "good.plist": PROPERTY_LIST,
    "unclosed.plist": b"{ values = (one, two",
    "cut-xml.plist": b'<?xml version="1.0"?>\n<plist version="1.0"><array><string>one</str',
    "Good.h": HEADER,
    "Cut.h": HEADER[: HEADER.rindex(b"NSString")],
}

NSLOG_STAMP = re.compile(r"^[-\d]+ [:.\d]+ (\w+)\[\d+:\d+\]", re.MULTILINE)
ADDRESS = re.compile(r"\b0x[0-9a-f]{8,}\b")
BINDING = re.compile(r"binding file (.+) \[\d+\] to (.+) \[\d+\]: normal symbol `(\w+)'")


@dataclass(frozen=True)
class Case:
    command: list[str]
    status: int
    # Shows that the program got as far as the case intends.
    evidence: str


CASES = [
    Case(["lsar", "-j", "good.zip"], 0, '"XADFileName": "folder19/file199.txt"'),
    Case(["lsar", "-t", "good.zip"], 0, "200 passed, 0 failed"),
    Case(["lsar", "-t", "cut.zip"], 1, "Archive parsing failed!"),
    Case(["lsar", "text.zip"], 1, "Couldn't recognize the archive format"),
    Case(["unar", "-o", "out", "good.zip"], 0, "line 199"),
    Case(["unar", "-o", "out", "corrupt.zip"], 1, "1 file failed"),
    Case(["unar", "missing.zip"], 1, "Couldn't open archive"),
    Case(["plparse", "good.plist"], 0, "a dictionary"),
    Case(["plparse", "unclosed.plist"], 1, "reached end of string"),
    Case(["plparse", "cut-xml.plist"], 1, "cut-xml.plist"),
    Case(debian_inputs.autogsdoc_command("Good.h"), 0, "<sel>scale9:</sel>"),
    Case(debian_inputs.autogsdoc_command("Cut.h"), 0, "Cut.h:"),
]


@dataclass(frozen=True)
class Outcome:
    status: int
    # Everything printed and written, as text to compare.
    transcript: str
    # The libraries that the program's and Foundation's runtime symbols were bound to.
    runtimes: set[Path]


def runtimes_in(loader_log: str) -> set[Path]:
    # A preloaded runtime leaves GCC's loaded and idle; what that binds for itself is no matter.
    return {
        Path(provider).resolve()
        for user, provider, _ in set(BINDING.findall(loader_log))
        if Path(provider).name.startswith("libobjc") and not Path(user).name.startswith("libobjc")
    }


def run(case: Case, scratch: Path, way_in: dict[str, str]) -> Outcome:
    # Always the same path, because the programs print it.
    shutil.rmtree(scratch, ignore_errors=True)
    work = scratch / "work"
    work.mkdir(parents=True)
    for name in INPUTS.keys() & case.command:
        (work / name).write_bytes(INPUTS[name])
    environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TZ": "UTC", **way_in}
    environment |= {"LD_DEBUG": "bindings", "LD_DEBUG_OUTPUT": str(scratch / "loader")}
    done = subprocess.run(
        case.command,
        cwd=work,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="backslashreplace",
        timeout=120,
        check=False,
    )
    sections = {
        "status": str(done.returncode),
        "output": done.stdout,
        "standard error": ADDRESS.sub("ADDRESS", NSLOG_STAMP.sub(r"\1", done.stderr)),
    }
    for path in sorted(work.rglob("*")):
        if path.is_file() and path.name not in INPUTS:
            sections[str(path.relative_to(work))] = path.read_text(errors="backslashreplace")
    return Outcome(
        done.returncode,
        "".join(f"--- {name}\n{text}\n" for name, text in sections.items()),
        runtimes_in("".join(log.read_text() for log in scratch.glob("loader.*"))),
    )


def faults(case: Case, scratch: Path, prefix: Path) -> list[str]:
    ours = (prefix / "lib/libobjc.so.4.6").resolve()
    expected = run(case, scratch, {})
    if ours in expected.runtimes:
        return ["the reference run used our library, not GCC's"]
    if expected.status != case.status or case.evidence not in expected.transcript:
        wanted = f"status {case.status} and {case.evidence!r}"
        return [f"on GCC's runtime, expected {wanted}:\n{expected.transcript[:2000]}"]

    found = []
    ways_in = {"LD_PRELOAD": ours, "LD_LIBRARY_PATH": prefix / "lib/libobjc-rs/gcc"}
    for variable, value in ways_in.items():
        actual = run(case, scratch, {variable: str(value)})
        if actual.runtimes != {ours}:
            found.append(f"with {variable}, served by {sorted(map(str, actual.runtimes))}")
        if actual.transcript != expected.transcript:
            before, after = expected.transcript.splitlines(), actual.transcript.splitlines()
            lines = list(difflib.unified_diff(before, after, "GCC", variable, lineterm=""))
            found.append("\n".join(lines[:40]))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where the runtime is installed or staged")
    prefix = parser.parse_args().prefix.resolve()
    missing = sorted({case.command[0] for case in CASES if not shutil.which(case.command[0])})
    if missing:
        sys.exit(f"Install unar and gnustep-base-runtime; missing: {', '.join(missing)}")

    failed = 0
    with tempfile.TemporaryDirectory() as temporary:
        for case in CASES:
            if found := faults(case, Path(temporary, "run"), prefix):
                failed += 1
                print(f"FAIL {' '.join(case.command)}", *found, sep="\n", flush=True)
    print(f"Debian's programs: {len(CASES) - failed} of {len(CASES)} match GCC's runtime both ways")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
