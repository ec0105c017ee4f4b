"""What is compared with what, and the target for each ratio."""

import ctypes.util
import statistics
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import debian_inputs

from .measure import Measurement, Row, Table, elapsed, environment, reported
from .programs import BENCHES, Programs

# Takes the directory to load the runtime from; None means the system's own, which is GCC's.
OnRuntime = Callable[[Path | None], Measurement]

SENDS = ["send-one", "send-class", "send-super", "send-spread"]
SCALING_COUNTS = {
    "classes": 512,
    "selectors": 16_384,
    "signatures": 4096,
    "weak-references": 20_000,
    "pooled-objects": 100_000,
}
START_REPEATS = 10


class MissingPrefix(Exception):
    """The table needs a build that was not given; the argument is its make variable."""


def ours(programs: Programs) -> Path:
    return programs.prefixes.ours / "lib"


def beside_libobjc2(programs: Programs, on: OnRuntime) -> tuple[Measurement, Measurement | None]:
    peer = programs.prefixes.libobjc2
    return on(ours(programs)), on(peer / "lib") if peer else None


def beside_gcc(programs: Programs, on: OnRuntime) -> tuple[Measurement, Measurement]:
    return on(ours(programs) / "libobjc-rs/gcc"), on(None)


def row_of(program: Path, name: str) -> OnRuntime:
    return partial(reported, [program, name], figure=name)


def operations(programs: Programs) -> Table:
    lines = (BENCHES / "targets.tsv").read_text().splitlines()
    targets = dict(line.split("\t") for line in lines if not line.startswith("#"))
    listing = subprocess.check_output([programs.operations], env=environment(ours(programs)))
    rows = [
        Row(
            name,
            "KiB" if name.endswith("-kib") else "ns",
            *beside_libobjc2(programs, row_of(programs.operations, name)),
            float(targets[name]),
        )
        for name in listing.decode().split()
        if not name.startswith("floor-")
    ]
    return Table("One operation", ("ours", "libobjc2"), rows)


def floors(programs: Programs) -> Table:
    def row(name: str, program: Path, floor: str, operation: str, limit: float) -> Row:
        least, actual = (row_of(program, each)(ours(programs)) for each in (floor, operation))
        return Row(name, "ns", least, actual, limit)

    shared, static = programs.operations, programs.static_operations
    inline = programs.inline_operations
    rows = [
        row("send/library-call", shared, "floor-library-call", "send-one", 1.1),
        row("inline-send/call-and-jump", inline, "floor-call-and-jump", "send-one", 1.15),
        row("static-send/indirect-call", static, "floor-indirect-call", "send-one", 1.3),
        row("retain-release/two-atomics", shared, "floor-two-atomics", "retain-release", 1.3),
    ]
    return Table("Distance from the least possible", ("floor", "ours"), rows, against_peer=False)


def evenness(programs: Programs) -> Table:
    def row(name: str, subject: str | Path, libraries: Path) -> Row:
        figure = partial(reported, [programs.evenness, subject], libraries)
        return Row(name, "ns", figure("median"), figure("99th-centile"), 2)

    # The program asks for the runtime by one name, and Debian's Foundation by GCC's.
    both_names = Path(f"{ours(programs)}:{ours(programs)}/libobjc-rs/gcc")
    debian_foundation = ctypes.util.find_library("gnustep-base") or "libgnustep-base.so"
    rows = [
        row("selectors-in-runs", "runs", ours(programs)),
        row("debian-foundation-classes", debian_foundation, both_names),
    ]
    if prefix := programs.prefixes.foundation:
        rows.append(row("foundation-classes", prefix / "lib/libgnustep-base.so", ours(programs)))
    return Table("Cached sends, each timed alone", ("median", "99%"), rows, against_peer=False)


def gcc(programs: Programs) -> Table:
    rows = [
        Row(name, "ns", *beside_gcc(programs, row_of(programs.gcc_lookup, name))) for name in SENDS
    ]
    return Table("Sends compiled by gcc", ("ours", "GCC"), rows)


def objfw(programs: Programs) -> Table:
    if not programs.prefixes.objfw:
        raise MissingPrefix("OBJFW")
    peer = programs.prefixes.objfw / "lib"

    def row(label: str, our_program: Path, name: str) -> Row:
        theirs = row_of(programs.objfw_lookup_on_objfw, name)(peer)
        return Row(label, "ns", row_of(our_program, name)(ours(programs)), theirs)

    rows = [row(name, programs.objfw_lookup_on_ours, name) for name in [*SENDS, "retain-release"]]
    rows += [row(f"{name}-inline", programs.inline_objfw_lookup, name) for name in SENDS]
    rows.append(row("send-one-each-own-abi", programs.operations, "send-one"))
    return Table("Code compiled for ObjFW's ABI", ("ours", "ObjFW"), rows)


def workloads(programs: Programs) -> Table:
    def row(name: str, program: Path, target: float) -> Row:
        return Row(name, "ms", *beside_libobjc2(programs, partial(elapsed, [program])), target)

    rows = [
        row("arc-workload", programs.arc_workload, 3.5),
        row("graph-workload", programs.graph_workload, 3),
    ]
    if programs.prefixes.foundation:
        rows.append(row("foundation-workload", programs.foundation_workload, 1.45))
    return Table("Whole programs", ("ours", "libobjc2"), rows)


def inline(programs: Programs) -> Table:
    """The peer runs the same objects, linked in the usual way."""
    peer = programs.prefixes.libobjc2

    def row(name: str, unit: str, plain: OnRuntime, linked: OnRuntime, target: float | None) -> Row:
        theirs = plain(peer / "lib") if peer else None
        return Row(f"{name}-inline", unit, linked(ours(programs)), theirs, target)

    def operation(name: str, target: float | None = None) -> Row:
        plain, linked = programs.operations, programs.inline_operations
        return row(name, "ns", row_of(plain, name), row_of(linked, name), target)

    def workload(name: str, target: float | None, *flags: str) -> Row:
        plain, linked = programs.workload_and_inline(f"{name}_workload", *flags)
        return row(name, "ms", partial(elapsed, [plain]), partial(elapsed, [linked]), target)

    others = [*SENDS[1:], "send-lookup", "retain-release", "return-value"]
    rows = [operation("send-one", 2), *map(operation, others)]
    rows += [workload("interpreter", 2), workload("arc", None, "-fobjc-arc")]
    return Table("With libobjc-inline", ("ours", "libobjc2"), rows)


def gain(programs: Programs) -> Table:
    def row(name: str, target: float | None, *flags: str) -> Row:
        plain, linked = programs.workload_and_inline(f"{name}_workload", *flags)
        first, second = (elapsed([program], ours(programs)) for program in (linked, plain))
        return Row(f"{name}-gain", "ms", first, second, target)

    rows = [
        row("interpreter", None),
        row("arc", 1.15, "-fobjc-arc"),
        row("graph", None, "-fobjc-arc"),
    ]
    return Table("What libobjc-inline gains", ("with", "without"), rows)


def footprint(programs: Programs) -> Table:
    def row(size: int) -> Row:
        on = partial(reported, [programs.footprint, str(size)], figure="bytes")
        return Row(f"object-of-{size}", "bytes", *beside_libobjc2(programs, on), 1)

    rows = [row(size) for size in range(16, 257, 8)]
    return Table("Memory for each object", ("ours", "libobjc2"), rows)


def debian(programs: Programs) -> Table:
    def row(name: str, command: list[str], content: bytes, target: float, repeats: int = 1) -> Row:
        on = partial(elapsed, command, inputs={command[-1]: content}, repeats=repeats)
        return Row(name, "ms", *beside_gcc(programs, on), target)

    header = debian_inputs.documented_header(40, 40)
    rows = [
        row("autogsdoc", debian_inputs.autogsdoc_command("Shapes.h"), header, 1.1),
        row("lsar-json", ["lsar", "-j", "many.zip"], debian_inputs.zip_archive(5000), 1.1),
        row("plparse-start", ["plparse", "empty.plist"], b"{}", 1, START_REPEATS),
    ]
    return Table("Debian's programs", ("ours", "GCC"), rows)


def start(programs: Programs) -> Table:
    if not programs.prefixes.foundation:
        raise MissingPrefix("FOUNDATION")
    command = [programs.foundation_start]
    time = partial(elapsed, command, repeats=START_REPEATS)
    memory = partial(reported, command, figure="kib")
    rows = [
        Row("start-time", "ms", *beside_libobjc2(programs, time), 1),
        Row("start-memory", "KiB", *beside_libobjc2(programs, memory), 1),
    ]
    return Table("Starting a Foundation program", ("ours", "libobjc2"), rows)


def scaling(programs: Programs) -> Table:
    def per_item(kind: str, count: int, unit: str) -> Measurement:
        return reported([programs.scaling, kind, str(count)], ours(programs), unit)

    rows = [
        Row(
            f"{kind}-{count}",
            unit,
            per_item(kind, count, unit),
            per_item(kind, count * 10, unit),
            1.5,
        )
        for kind, count in SCALING_COUNTS.items()
        for unit in ("ns", "bytes")
    ]
    return Table("Cost per item at ten times as many", ("1x", "10x"), rows, against_peer=False)


def contention(programs: Programs) -> Table:
    def row(name: str) -> Row:
        on = partial(reported, [programs.contention, name], figure="ms")
        return Row(name, "ms", *beside_libobjc2(programs, on), 1, statistics.median)

    rows = [row(name) for name in ("atomic-property", "weak-reference", "monitor")]
    return Table("Sixteen threads sharing one", ("ours", "libobjc2"), rows)


TABLES: dict[str, Callable[[Programs], Table]] = {
    table.__name__: table
    for table in (
        operations,
        floors,
        evenness,
        gcc,
        objfw,
        workloads,
        inline,
        gain,
        footprint,
        debian,
        start,
        scaling,
        contention,
    )
}
