"""Stops where the diagnostics report a zombie or a failed check."""

from ..installation import REPORTED
from . import images
from .api import SBDebugger, SBFrame, lldb

NAME = "objc_report"


def select_cause(frame: SBFrame, _location: object, _session: object) -> bool:
    thread = frame.thread
    own = (each for each in thread if images.has_own_source(thread.process.target, each.pc))
    thread.SetSelectedFrame(next(own, frame).idx)
    return True


def install(debugger: SBDebugger) -> None:
    # Targets that are made later copy the dummy one's breakpoints.
    for target in (debugger.GetDummyTarget(), *debugger):
        existing = lldb.SBBreakpointList(target)
        target.FindBreakpointsByName(NAME, existing)
        if existing.GetSize() == 0:
            breakpoint = target.BreakpointCreateByName(REPORTED)
            breakpoint.AddName(NAME)
            breakpoint.SetScriptCallbackFunction(f"{__name__}.select_cause")
