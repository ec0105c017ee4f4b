#!/usr/bin/env python3
"""Builds and runs the tests in c-tests/ and clang-fixtures/ against a staged prefix.

A test is a .c, .cc, .m, .mm or .sh file, outside folders named `parts` (other files of a test)
and `support` (shared headers; clang-fixtures/support is on the include path). It passes by
exiting with 0 and an empty standard error. To skip itself it prints why and exits with 77.
Sources are compiled with -Wall -Wextra -Werror -fexceptions, and by clang with -fblocks.

A script runs once, in an empty folder, with ROOT (the checkout), BUILD, PREFIX, PKG_CONFIG_PATH,
ARCH, CROSS (the prefix of the target's gcc and binutils), CLANG (a command) and EMULATOR set.
FOUNDATION is the prefix of a gnustep-base built for the gnustep-2 ABI, or is empty.

Variants
    A source is built as several variants. Each has these tags:

    compiler   clang, with old-clang (14) or new-clang (19 or later); or gcc, for gcc itself
    ABI        gnustep-2, with gnustep-2.0 (old clang) or gnustep-2.2 (new clang); gnustep-1;
               gcc-abi (from clang or gcc); objfw; apple, with macosx or ios. C has none.
    features   blocks (any clang); non-fragile (any ABI but gcc-abi: synthesized ivars, ARC,
               @autoreleasepool without a Foundation); arc (it is on)
    others     O0 or O2; x86_64 or aarch64; native or emulated; libc++ (this compiler has it)
    checkers   with --checker: checked, and asan, tsan or valgrind; diagnosed, if the
               environment has OBJC_DIAGNOSTICS

    A CONDITION is a list of terms that must all hold. A term is TAG, !TAG or choices such as A|B.
    By default a test runs under every ABI that it allows, while the compiler, linker, ARC mode and
    optimisation level take turns. Under an emulator, clang's gnustep-1, objfw and gcc-abi take
    turns too. `--matrix full` runs every combination.
    In the topics that the inline fast paths bear on, one variant runs again with libobjc-inline.

Directives
    These are comment lines, `// test-NAME: VALUE` (`# test-...` in a script). Any may be repeated,
    and `// test-NAME(CONDITION): VALUE` applies only to the variants that meet the condition.
    In values, {prefix}, {dir} (where the program is built and run) and {source_dir} are replaced.

    test-needs: CONDITION    Other variants do not exist for this test, and are not reported.
    test-skip(CONDITION): REASON    These variants are reported as skipped.
    test-arc: off|on|both    The default is off, or on for a file named *.arc.m or *.arc.mm.
    test-matrix: few|all     For a slow test, two variants; or always every combination.
    test-flags: FLAG ...     For compiling every unit that has the test's compiler.
    test-link-flags: FLAG ...    For linking the program; after the objects.
    test-library-flags: FLAG ...    For linking each library and plug-in.
    test-link: WORD ...      nsobject     link libobjc-nsobject too
                             foundation   build with the Foundation in FOUNDATION, or be skipped
                             static       link with -static
                             plain        use a bare -lobjc in place of pkg-config's flags
                             no-runtime   link the program (not its libraries) without libobjc
                             bfd, gold, lld   use this linker
    test-unit: FILE [OPTION ...]    Another source of the program.
    test-library: NAME FILE [OPTION ...]    A source of {dir}/NAME.so, which the program links.
    test-plugin: NAME FILE [OPTION ...]    The same, but left for dlopen("./NAME.so").
        FILE is relative to the test, or `self`. Repeat a NAME for more sources. A unit is built as
        the test is, except for its OPTIONs: compiler=gcc|old-clang|new-clang, abi=RUNTIME (as for
        -fobjc-runtime), arc=on|off, language=NAME (as for -x), and flags that start with `-`.
        ARC is off under an ABI that lacks it. An image that holds C++ is linked as C++.
    test-env: NAME=VALUE ...
    test-emulator-flags: FLAG ...
    test-exit: STATUS|abort
    test-stderr: TEXT        Standard error must hold this text, and so need not be empty.
    test-stdout: TEXT        Standard output must hold this text.
    test-timeout: SECONDS    The default is 60; emulated and checked runs get four times as long.
    test-case: NAME          Starts a separate test, with the directives above the first case and
                             those up to the next. The program gets NAME as its argument.

Example
    // test-needs: blocks !objfw
    // test-arc: both
    // test-plugin: extra parts/extra.m abi=gnustep-1.9 -DEXTRA
    // test-skip(emulated): qemu cannot single-step
    // test-case: works
    // test-case: over-release
    // test-exit: abort
    // test-stderr: was released too often
"""

import argparse
import os
import platform
import resource
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from testrunner.build import Builder
from testrunner.checkers import CHECKERS
from testrunner.directives import DirectiveError, find_tests
from testrunner.execute import Outcome, execute
from testrunner.matrix import jobs_for
from testrunner.toolchain import ROOT, Toolchain


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("filters", nargs="*", help="run the tests whose path or variant holds all of these")
    add("--arch", default=platform.machine(), choices=["x86_64", "aarch64"])
    add("--build", type=Path, help="the folder that holds prefix/ (default: build/ARCH)")
    add("--matrix", default="covering", choices=["covering", "full"])
    add("--checker", choices=CHECKERS, help="run one variant of each program under this")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add("--verbose", action="store_true", help="list the tests that pass too, with their times")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    build = (options.build or ROOT / "build" / options.arch).resolve()
    if not (build / "prefix").is_dir():
        sys.exit(f"{build}/prefix does not exist: run `make ARCH={options.arch}` first")
    if options.checker and options.arch != platform.machine():
        sys.exit("the checkers do not run under an emulator")
    toolchain = Toolchain(options.arch, build, options.checker)
    try:
        jobs = [
            job
            for test in find_tests()
            for job in jobs_for(test, toolchain, options.matrix == "full")
            if all(text in job.name for text in options.filters)
        ]
    except DirectiveError as error:
        sys.exit(str(error))
    if not jobs:
        sys.exit(f"no test matches {' '.join(options.filters)!r}")

    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    builder = Builder(toolchain)
    counts: Counter[Outcome] = Counter()
    under = f" under {options.checker}" if options.checker else ""
    print(f"Running {len(jobs)} tests for {options.arch}{under}", flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        for result in pool.map(lambda job: execute(job, builder), jobs):
            counts[result.outcome] += 1
            if options.verbose or result.outcome != Outcome.PASS:
                print(result, flush=True)
    print(", ".join(f"{counts[outcome]} {outcome.value}" for outcome in Outcome))
    return 1 if counts[Outcome.FAIL] else 0


if __name__ == "__main__":
    sys.exit(main())
