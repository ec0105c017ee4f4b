"""All that depends on lldb."""

from . import commands, reports, stepping, values
from .api import SBDebugger


def install(debugger: SBDebugger) -> None:
    for part in (values, commands, stepping, reports):
        part.install(debugger)
