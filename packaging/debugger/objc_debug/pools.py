"""The objects that the selected thread has autoreleased, oldest first."""

from . import messages
from .classes import Runtime
from .ivars import members
from .layout import items
from .objects import identify
from .program import WORD, Error, Program


def autoreleased(runtime: Runtime) -> list[int]:
    layout, program = runtime.layout, runtime.program
    state = (_thread_pointer(program) + layout.static("pool.&thread_offset")) % (1 << 64)
    entries = list(
        items(layout.field(state, "pool.objects"), layout.field(state, "pool.length"), WORD)
    )
    if pool_class := layout.static("foundation.&own_pools"):
        entries += _in_foundation_pools(runtime, pool_class)
    return [program.word(entry) for entry in entries]


def _thread_pointer(program: Program) -> int:
    if program.is_x86():
        return program.register("fs_base")
    try:
        return program.register("tpidr")
    except Error:
        # This is qemu's name for it.
        return program.register("TPIDR_EL0")


def _in_foundation_pools(runtime: Runtime, pool_class: int) -> list[int]:
    """Debian's Foundation has its own, laid out as in <Foundation/NSAutoreleasePool.h>."""
    program = runtime.program
    if not program.can_call():
        raise Error("this Foundation keeps its own pools, which cannot be found in a core dump")
    pool = messages.send(runtime, identify(runtime, pool_class), "currentPool").word
    entries: list[int] = []
    seen = set()
    while pool:
        ivars = {member.name: member.address for member in members(identify(runtime, pool))}
        if pool in seen or not {"_parent", "_released_head"} <= ivars.keys():
            raise Error(f"the pool at {pool:#x} is damaged, or from an unknown Foundation")
        seen.add(pool)
        own: list[int] = []
        chunk = program.word(ivars["_released_head"])
        while chunk and chunk not in seen:
            seen.add(chunk)
            # Each has the next one, its capacity, its count and then its objects.
            own += items(chunk + 16, program.integer(chunk + 12, 4), WORD)
            chunk = program.word(chunk)
        entries, pool = own + entries, program.word(ivars["_parent"])
    return entries
