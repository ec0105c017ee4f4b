#!/usr/bin/env python3
"""Runs GCC's own Objective-C tests. Each that passes on GCC's runtime must pass on ours three ways:
swapped in, preloaded, and built against our headers and library.

Programs are kept, and built again only when the compiler or the headers change.
"""

import argparse
import hashlib
import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import gcc_suite
from gcc_suite import Test

SWAPPED, PRELOADED, REBUILT = WAYS = ("swapped in", "preloaded", "built against our headers")

# The tests that are known to fail on our runtime: in which ways, and why.
EXCEPTIONS: dict[str, tuple[tuple[str, ...], str]] = {}


@dataclass(frozen=True)
class Builder:
    """Builds tests against one runtime's headers and library."""

    folder: Path
    flags: tuple[str, ...]

    def failure(self, test: Test, environment: dict[str, str]) -> str | None:
        """Why the test does not build or does not pass; None if it passes."""
        program = self.folder / test.name.replace("/", "_")
        log = Path(f"{program}.log")
        if not log.exists():
            compiler = "g++" if test.name.endswith(".mm") else "gcc"
            sources = [str(source) for source in test.sources]
            command = [compiler, "-fgnu-runtime", "-Wno-objc-root-class", *test.flags, *sources]
            log.write_text(run([*command, *self.flags, "-lobjc", "-lm", "-o", str(program)]) or "")
        return run([str(program)], environment) if program.exists() else log.read_text()


def run(command: list[str], environment: dict[str, str] | None = None) -> str | None:
    """None if the command succeeds; otherwise its status and what it printed."""
    try:
        done = subprocess.run(
            command,
            env={"PATH": os.environ["PATH"], **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="backslashreplace",
            timeout=300,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return "timed out"
    output = "\n".join((done.stderr + done.stdout).splitlines()[:8])
    return f"status {done.returncode}\n{output}" if done.returncode else None


def builder(folder: Path, flags: tuple[str, ...], headers: list[Path]) -> Builder:
    """Empties `folder` unless its programs were built from the same inputs."""
    inputs = [subprocess.check_output(["gcc", "--version"]), " ".join(flags).encode()]
    inputs += [path.read_bytes() for path in [Path(gcc_suite.__file__), *headers]]
    stamp = folder / hashlib.sha256(b"\0".join(inputs)).hexdigest()
    if not stamp.exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        stamp.touch()
    return Builder(folder, flags)


def failures(test: Test, prefix: Path, gcc: Builder, ours: Builder) -> dict[str, str] | None:
    """Why the test fails on our runtime, for each way that it does. None if it fails on GCC's."""
    if gcc.failure(test, {}):
        return None
    results = {
        SWAPPED: gcc.failure(test, {"LD_LIBRARY_PATH": str(prefix / "lib/libobjc-rs/gcc")}),
        PRELOADED: gcc.failure(test, {"LD_PRELOAD": str(prefix / "lib/libobjc.so.4.6")}),
        REBUILT: ours.failure(test, {}),
    }
    return {way: why for way, why in results.items() if why}


def report(test: Test, failed: dict[str, str]) -> bool:
    """Returns whether the test did what is expected of it."""
    ways, reason = EXCEPTIONS.get(test.name, ((), ""))
    if set(failed) == set(ways):
        if ways:
            print(f"EXCEPTION {test.name}: {reason}", flush=True)
        return True
    for way in WAYS:
        if way in failed and way not in ways:
            print(f"FAIL {test.name}, {way}: {failed[way]}", flush=True)
        elif way in ways and way not in failed:
            print(f"FAIL {test.name}, {way}: it passes, but is listed as an exception", flush=True)
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="where the runtime is installed or staged")
    parser.add_argument("work", type=Path, help="where to keep the built tests")
    parser.add_argument("filter", nargs="?", default="", help="run the tests whose path holds this")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    prefix, work = arguments.prefix.resolve(), arguments.work.resolve()
    # The dynamic loader would go on with GCC's runtime, and every test would pass.
    if not (prefix / "lib/libobjc-rs/gcc/libobjc.so.4").exists():
        sys.exit(f"There is no lib/libobjc-rs/gcc/libobjc.so.4 under {prefix}.")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    cache = subprocess.check_output([Path(__file__).with_name("cache-dir.sh")], text=True)
    suite = gcc_suite.fetch(Path(cache.strip()))
    tests = [test for test in gcc_suite.tests(suite, work) if arguments.filter in test.name]
    if not tests:
        sys.exit(f"No test's path holds {arguments.filter!r}.")
    gcc = builder(work / "gcc", (), [])
    our_flags = (f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib")
    ours = builder(work / "ours", our_flags, sorted(prefix.glob("include/**/*.h")))

    passed = excepted = failed = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = pool.map(lambda test: failures(test, prefix, gcc, ours), tests)
        for test, result in zip(tests, results, strict=True):
            if result is None:
                print(f"SKIP {test.name}: it fails on GCC's runtime", flush=True)
            elif not report(test, result):
                failed += 1
            elif result:
                excepted += 1
            else:
                passed += 1
    total = passed + excepted + failed
    print(f"GCC's suite: {passed} of {total} pass every way, {excepted} excepted, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
