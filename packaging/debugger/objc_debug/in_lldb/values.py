"""Summaries and children for objects, classes, selectors and blocks."""

from functools import cached_property

from .. import summary
from ..classes import Runtime
from ..ivars import members
from ..objects import BLOCK_HEADER_FIELDS, Kind, Object, block_code, identify
from ..program import Error, Role
from . import ivar_values
from .api import SBDebugger, SBType, SBValue, lldb
from .program import loaded_runtime, word_of
from .types import role_of

CATEGORY = "libobjc-rs"


def is_summarized(type: SBType, _session: object) -> bool:
    return role_of(type) is not None


def has_children(type: SBType, _session: object) -> bool:
    return role_of(type) in (Role.OBJECT, Role.INSTANCE)


def _runtime_of(value: SBValue) -> Runtime | None:
    return loaded_runtime(value.target, lldb.SBFrame())


def _object(runtime: Runtime, value: SBValue) -> Object:
    is_pointer = role_of(value.type) is Role.OBJECT
    return identify(
        runtime, word_of(value) if is_pointer else value.GetNonSyntheticValue().load_addr
    )


def summarize(value: SBValue, _session: object) -> str:
    runtime = _runtime_of(value)
    if runtime is None:
        return ""
    try:
        if role_of(value.type) is Role.SELECTOR:
            return summary.of_selector(runtime, word_of(value))
        target = _object(runtime, value)
        text = summary.of_object(runtime, target)
        # lldb shows no children of a pointer unasked, and a block cannot be dereferenced.
        captures = _captures(runtime, value, target.address) if target.kind is Kind.BLOCK else []
        listed = ", ".join(f"{each.name} = {_briefly(runtime, each)}" for each in captures)
        return f"{text} {{{listed}}}" if listed else text
    except Error:
        # lldb's own output says why the value cannot be read.
        return ""


def _briefly(runtime: Runtime, capture: SBValue) -> str:
    """A block may capture itself."""
    if role_of(capture.type) is Role.OBJECT:
        return summary.with_address(runtime, word_of(capture))
    return str(capture.summary or capture.value or "{...}")


def _captures(runtime: Runtime, parent: SBValue, block: int) -> list[SBValue]:
    """The debug information of a block's code gives the layout of its first argument."""
    function = parent.target.ResolveLoadAddress(block_code(runtime, block)).function
    arguments = function.block.GetVariables(parent.target, True, False, False)
    literal = arguments.GetValueAtIndex(0).type.GetPointeeType()
    if literal.GetFieldAtIndex(0).name != "__isa":
        return []
    captures = []
    for field in literal.fields[BLOCK_HEADER_FIELDS:]:
        address, type = block + field.byte_offset, field.type
        shared = {each.name: each for each in type.GetPointeeType().fields}
        if "__forwarding" in shared and field.name in shared:
            first = runtime.program.word(address)
            current = runtime.program.word(first + shared["__forwarding"].byte_offset)
            address, type = current + shared[field.name].byte_offset, shared[field.name].type
        captures.append(parent.CreateValueFromAddress(field.name, address, type))
    return captures


class Children:
    """An instance's ivars, or what a block captured."""

    def __init__(self, value: SBValue, _session: object) -> None:
        self._value = value

    def update(self) -> bool:
        vars(self).pop("_children", None)
        return False

    @cached_property
    def _children(self) -> list[SBValue]:
        value, runtime = self._value, _runtime_of(self._value)
        if runtime is None:
            # The program has some other runtime.
            return list(value.GetNonSyntheticValue())
        try:
            target = _object(runtime, value)
            if target.kind is Kind.BLOCK:
                return _captures(runtime, value, target.address)
            return [ivar_values.value_of(runtime.program, value, ivar) for ivar in members(target)]
        except Error:
            return []

    def num_children(self) -> int:
        return len(self._children)

    def get_child_at_index(self, index: int) -> SBValue | None:
        return self._children[index] if 0 <= index < len(self._children) else None

    def get_child_index(self, name: str) -> int:
        return {child.name: index for index, child in enumerate(self._children)}.get(name, -1)


def install(debugger: SBDebugger) -> None:
    category = debugger.GetCategory(CATEGORY) or debugger.CreateCategory(CATEGORY)
    options = (
        lldb.eTypeOptionCascade | lldb.eTypeOptionSkipPointers | lldb.eTypeOptionSkipReferences
    )
    category.AddTypeSummary(
        lldb.SBTypeNameSpecifier(f"{__name__}.is_summarized", lldb.eFormatterMatchCallback),
        lldb.SBTypeSummary.CreateWithFunctionName(f"{__name__}.summarize", options),
    )
    category.AddTypeSynthetic(
        lldb.SBTypeNameSpecifier(f"{__name__}.has_children", lldb.eFormatterMatchCallback),
        lldb.SBTypeSynthetic.CreateWithClassName(f"{__name__}.Children", options),
    )
    category.SetEnabled(True)
