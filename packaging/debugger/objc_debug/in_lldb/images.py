"""Finds the runtime's debug information, and tells its code from the program's."""

import os
import re

from ..installation import DEBUG_FOLDER, is_runtime_library
from .api import SBDebugger, SBTarget


def install(debugger: SBDebugger) -> None:
    if os.path.isdir(DEBUG_FOLDER):
        quoted = re.sub(r'["\\`]', r"\\\g<0>", DEBUG_FOLDER)
        debugger.HandleCommand(f'settings append target.debug-file-search-paths "{quoted}"')


def has_own_source(target: SBTarget, address: int) -> bool:
    """Whether the code there is the program's, and has line numbers."""
    place = target.ResolveLoadAddress(address)
    return place.GetLineEntry().IsValid() and not is_runtime_library(place.module.file.basename or "")


def after_prologue(target: SBTarget, address: int) -> int:
    function = target.ResolveLoadAddress(address).GetFunction()
    is_start = function.IsValid() and function.addr.GetLoadAddress(target) == address
    return address + int(function.prologue_size) if is_start else address
