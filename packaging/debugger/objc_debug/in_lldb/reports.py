"""Stops where the diagnostics report a zombie or a failed check."""

from ..installation import REPORTED
from .api import SBDebugger, lldb

NAME = "objc_report"


def install(debugger: SBDebugger) -> None:
    # Targets that are made later copy the dummy one's breakpoints.
    for target in (debugger.GetDummyTarget(), *debugger):
        existing = lldb.SBBreakpointList(target)
        target.FindBreakpointsByName(NAME, existing)
        if existing.GetSize() == 0:
            target.BreakpointCreateByName(REPORTED).AddName(NAME)
