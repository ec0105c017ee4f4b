"""Stops where the diagnostics report a zombie or a failed check."""

import gdb

from ..installation import REPORTED
from . import images
from .program import internal_breakpoints


def _set_breakpoint(_event: object = None) -> None:
    if internal_breakpoints:
        return
    try:
        gdb.decode_line(REPORTED)
    except gdb.error:
        return
    internal_breakpoints.append(gdb.Breakpoint(function=REPORTED, internal=True))
    internal_breakpoints[0].silent = True


def _show_cause(event: gdb.StopEvent) -> None:
    if (
        not isinstance(event, gdb.BreakpointEvent)
        or event.breakpoints[0] not in internal_breakpoints
    ):
        return
    gdb.write("\nStopped at the report above.\n")
    frame: gdb.Frame | None = gdb.newest_frame()
    while frame and not images.has_own_source(frame.pc()):
        frame = frame.older()
    (frame or gdb.newest_frame()).select()
    gdb.execute("frame")


def install() -> None:
    _set_breakpoint()
    gdb.events.new_objfile.connect(_set_breakpoint)
    gdb.events.stop.connect(_show_cause)
