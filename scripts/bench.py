#!/usr/bin/env python3
"""Times this runtime beside GCC's, and beside any other finished builds that it is pointed to.

Each ratio is the second column over the first, from runs that took turns.
"""

import argparse
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from benchmark.chart import chart
from benchmark.measure import Result, Table
from benchmark.programs import Prefixes, Programs
from benchmark.report import misses_target, run_table
from benchmark.tables import TABLES, MissingPrefix


def prefix_with(library: str) -> Callable[[str], Path]:
    def check(argument: str) -> Path:
        if not Path(argument, "lib", library).exists():
            raise argparse.ArgumentTypeError(f"no lib/{library} under {argument}")
        return Path(argument).resolve()

    return check


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("prefix", type=prefix_with("libobjc.so.4.6"), help="this runtime, installed or staged")
    add("directory", type=Path, help="where to build the programs")
    add("--libobjc2", type=prefix_with("libobjc.so.4.6"), metavar="PREFIX")
    add("--objfw", type=prefix_with("libobjfwrt.so"), metavar="PREFIX")
    add(
        "--foundation",
        type=prefix_with("libgnustep-base.so"),
        metavar="PREFIX",
        help="a gnustep-base built for the gnustep-2 ABI",
    )
    add("--table", action="append", choices=TABLES, help="only this table; may be repeated")
    add("--row", action="append", help="only rows of this name; may be repeated")
    add("--turns", type=int, default=7, help="runs of each side of a row (default: 7)")
    add("--chart", type=Path, metavar="FILE", help="also draw the leads over the peers, as SVG")
    arguments = parser.parse_args()
    if arguments.turns < 1:
        parser.error("--turns must be at least 1")
    return arguments


def run_tables(arguments: argparse.Namespace) -> list[tuple[Table, list[Result]]]:
    prefixes = Prefixes(arguments.prefix, arguments.libobjc2, arguments.foundation, arguments.objfw)
    programs = Programs(prefixes, arguments.directory.resolve())
    names = arguments.table or list(TABLES)
    measured = []
    for number, name in enumerate(names, 1):
        heading = f"\n[{number}/{len(names)}] {name}"
        try:
            table = TABLES[name](programs)
        except MissingPrefix as variable:
            print(f"{heading}: skipped without {variable}=<prefix>")
            continue
        if arguments.row:
            table = replace(table, rows=[row for row in table.rows if row.name in arguments.row])
        if table.rows:
            print(f"{heading}: {table.title}")
            measured.append((table, run_table(table, arguments.turns)))
    return measured


def main() -> None:
    arguments = parse_arguments()
    try:
        measured = run_tables(arguments)
    except subprocess.CalledProcessError as error:
        sys.stderr.buffer.write(error.stderr or b"")
        sys.exit(f"bench: status {error.returncode} from {shlex.join(map(str, error.cmd))}")
    if not measured:
        sys.exit("bench: no row was selected")

    rows = [(table, result) for table, results in measured for result in results]
    missed = [result.row.name for table, result in rows if misses_target(table, result)]
    print(f"\nTargets missed: {', '.join(missed) or 'none'}")
    if not arguments.libobjc2:
        print("LIBOBJC2=<prefix> adds the comparisons with libobjc2.")
    if arguments.chart:
        if not any(table.against_peer and result.ratio for table, result in rows):
            sys.exit("bench: nothing to chart, as no selected row has a peer")
        arguments.chart.write_text(chart([each for each in measured if each[0].against_peer]))


if __name__ == "__main__":
    main()
