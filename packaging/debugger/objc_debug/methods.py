"""The code that a method runs."""

from .classes import Runtime
from .objects import block_code
from .program import WORD, Unreadable


def code_of(runtime: Runtime, imp: int) -> int:
    """`imp` itself, unless it is a trampoline from `imp_implementationWithBlock`."""
    try:
        cell = _trampoline_cell(runtime, imp)
        return block_code(runtime, runtime.program.word(cell)) if cell else imp
    except Unreadable:
        return imp


def _trampoline_cell(runtime: Runtime, imp: int) -> int | None:
    """As in src/blocks/trampoline/bank.rs."""
    layout, program = runtime.layout, runtime.program
    built_in, templates = map(program.symbol, ("objc_block_trampolines", "objc_block_templates"))
    if built_in is None or templates is None:
        return None
    stride = layout["trampolines.stride"]
    index = (imp - built_in) // stride
    if 0 <= index < layout["trampolines.built_in"]:
        return layout["trampolines.&cells"] + index * WORD
    forms = (templates + form * stride for form in range(layout["trampolines.forms"]))
    is_mapped = program.read(imp, stride) in (program.read(form, stride) for form in forms)
    return imp + layout["trampolines.cell_distance"] if is_mapped else None
