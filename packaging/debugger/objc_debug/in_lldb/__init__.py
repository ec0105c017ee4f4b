"""All that depends on lldb."""

from . import commands, images, reports, stepping, values
from .api import SBDebugger


def install(debugger: SBDebugger) -> None:
    for part in (images, values, commands, stepping, reports):
        part.install(debugger)
