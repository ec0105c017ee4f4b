"""Measures a table and prints each row as it finishes."""

import statistics
import sys
from functools import partial

from .measure import Result, Row, Table, take_turns

TIME_UNITS = ("ns", "ms")


def misses_target(table: Table, result: Result) -> bool:
    ratio, target = result.ratio, result.row.target
    if ratio is None or target is None:
        return False
    return ratio < target if table.against_peer else ratio > target


def line(name: str, unit: str, first: str, second: str, ratio: str, target: str) -> str:
    return f"{name:28}{unit:>6}{first:>12}{second:>12}{ratio:>9}  {target}".rstrip()


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def show_status(status: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{status}", end="", file=sys.stderr, flush=True)


def show_turn(row: Row, turns: int, turn: int) -> None:
    show_status(f"{row.name}: turn {turn + 1} of {turns}")


def run_table(table: Table, turns: int) -> list[Result]:
    print(line("", "", *table.columns, "ratio", "target"), flush=True)
    results = []
    for row in table.rows:
        result = take_turns(row, turns, partial(show_turn, row, turns))
        results.append(result)
        target = ""
        if row.target and row.second:
            target = f"{'>=' if table.against_peer else '<='} {row.target:g}"
            target += "  missed" if misses_target(table, result) else ""
        first, second, ratio = map(figure, (result.first, result.second, result.ratio))
        show_status("")
        print(line(row.name, row.unit, first, second, ratio, target), flush=True)

    ratios = [result.ratio for result in results if result.ratio and result.row.unit in TIME_UNITS]
    if table.against_peer and len(ratios) > 1:
        print(
            line(
                "geometric mean of times", "", "", "", figure(statistics.geometric_mean(ratios)), ""
            )
        )
    return results
