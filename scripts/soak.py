#!/usr/bin/env python3
"""Runs the stress program with one seed after another, until the time is up or a run fails."""

import argparse
import itertools
import re
import shlex
import sys
import time
from collections import Counter
from pathlib import Path

from testrunner.build import Builder
from testrunner.directives import read_tests
from testrunner.execute import fault_in, prepare, run
from testrunner.matrix import covering, every_job
from testrunner.toolchain import ROOT, Toolchain

# A run takes about a second, so one that takes this long is deadlocked.
TIMEOUT = 600


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", required=True)
    parser.add_argument("--build", required=True, type=Path, help="the folder that holds prefix/")
    parser.add_argument("--minutes", required=True, type=float)
    parser.add_argument("--seed", required=True, type=int, help="the first seed")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    toolchain = Toolchain(options.arch, options.build.resolve())
    builder = Builder(toolchain)
    [test] = read_tests(ROOT / "clang-fixtures/stress/everything-at-once.m")
    programs = []
    for number, job in enumerate(covering(every_job(test, toolchain), toolchain)):
        folder = toolchain.build / "soak" / str(number)
        folder.mkdir(parents=True, exist_ok=True)
        programs.append((job, folder, prepare(job, job.settings, builder, folder)))

    totals: Counter[str] = Counter()
    end = time.monotonic() + options.minutes * 60
    for seed, (job, folder, program) in enumerate(itertools.cycle(programs), options.seed):
        command = ["env", f"STRESS_SEED={seed}", *program]
        status, stdout, stderr = run(command, folder, TIMEOUT)
        if fault := fault_in(job.settings, status, stdout, stderr):
            again = f"(cd {shlex.quote(str(folder))} && {shlex.join(command)})"
            sys.exit(f"FAIL {job.name}: {fault}\n{again}\n{stderr}")
        totals["runs"] += 1
        totals.update({name: int(count) for count, name in re.findall(r"(\d+) (\w+)", stdout)})
        if time.monotonic() >= end:
            break
    print("No failure in", ", ".join(f"{count:,} {name}" for name, count in totals.items()))


if __name__ == "__main__":
    main()
