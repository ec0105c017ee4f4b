"""Follows the images that gdb loads, and tells the runtime's code from the program's."""

import re
from functools import cache

import gdb

from ..installation import is_runtime_library


def install() -> None:
    for event in (gdb.events.new_objfile, gdb.events.clear_objfiles, gdb.events.exited):
        event.connect(lambda _: _epoch.cache_clear())


@cache
def _epoch(inferior: int, process: int) -> object:
    return object()


def epoch() -> object:
    """Differs from its earlier results once addresses may have changed their meaning."""
    inferior = gdb.selected_inferior()
    return _epoch(inferior.num, inferior.pid)


def symbols_starting(prefix: str, kind: str = "functions") -> list[tuple[int, str]]:
    """Of those that have no debug information, the copies in every image."""
    listing = gdb.execute(f"info {kind} -q ^{prefix}", to_string=True)
    return [
        (int(at, 16), name) for at, name in re.findall(r"^(0x\w+) +(\w+)$", listing, re.MULTILINE)
    ]


def is_in_runtime(address: int) -> bool:
    return is_runtime_library(gdb.solib_name(address) or "")


def has_own_source(address: int) -> bool:
    """Whether the code there is the program's, and has line numbers."""
    return not is_in_runtime(address) and gdb.find_pc_line(address).symtab is not None


def _outermost_block(address: int) -> gdb.Block | None:
    """The function's, whatever was inlined there."""
    try:
        block = gdb.block_for_pc(address)
    except RuntimeError:
        return None
    outermost = None
    while block is not None:
        outermost, block = block if block.function else outermost, block.superblock
    return outermost


def function_at(address: int) -> gdb.Symbol | None:
    block = _outermost_block(address)
    return block.function if block else None


def after_prologue(address: int) -> int:
    """Compilers begin a function's second row in the line table there."""
    block, file = _outermost_block(address), gdb.find_pc_line(address).symtab
    if block is None or file is None or block.start != address:
        return address
    rows = sorted(row.pc for row in file.linetable() if block.start <= row.pc < block.end)
    return rows[1] if len(rows) > 1 else address
