"""Follows the images that gdb loads, and tells the runtime's code from the program's."""

import os
from functools import cache

import gdb

from ..installation import DEBUG_FOLDER, is_runtime_library


def install() -> None:
    """The library may already be loaded, with gdb's search for its debug information over."""
    folders = str(gdb.parameter("debug-file-directory"))
    if os.path.isdir(DEBUG_FOLDER) and DEBUG_FOLDER not in folders.split(os.pathsep):
        gdb.execute(f"set debug-file-directory {folders}{os.pathsep}{DEBUG_FOLDER}")
    described = [image.owner for image in gdb.objfiles()]
    for image in gdb.objfiles():
        if image.build_id and image not in described and is_runtime_library(image.filename or ""):
            path = f"{DEBUG_FOLDER}/.build-id/{image.build_id[:2]}/{image.build_id[2:]}.debug"
            if os.path.isfile(path):
                image.add_separate_debug_file(path)
    for event in (gdb.events.new_objfile, gdb.events.clear_objfiles, gdb.events.exited):
        event.connect(lambda _: _epoch.cache_clear())


@cache
def _epoch(inferior: int, process: int) -> object:
    return object()


def epoch() -> object:
    """Differs from its earlier results once addresses may have changed their meaning."""
    inferior = gdb.selected_inferior()
    return _epoch(inferior.num, inferior.pid)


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
