"""Tells the runtime's code from the program's."""

from ..installation import is_runtime_library
from .api import SBTarget


def has_own_source(target: SBTarget, address: int) -> bool:
    """Whether the code there is the program's, and has line numbers."""
    place = target.ResolveLoadAddress(address)
    return place.GetLineEntry().IsValid() and not is_runtime_library(
        place.module.file.basename or ""
    )


def after_prologue(target: SBTarget, address: int) -> int:
    function = target.ResolveLoadAddress(address).GetFunction()
    is_start = function.IsValid() and function.addr.GetLoadAddress(target) == address
    return address + int(function.prologue_size) if is_start else address
