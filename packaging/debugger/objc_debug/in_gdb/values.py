"""Pretty-printers for objects, classes, selectors and blocks."""

from collections.abc import Iterator

import gdb

from .. import summary
from ..classes import Runtime
from ..ivars import members
from ..objects import BLOCK_HEADER_FIELDS, Kind, block_code, identify
from ..program import Error, Role
from . import images, ivar_values
from .program import loaded_runtime, runtime, word_of
from .types import role_of

Children = Iterator[tuple[str, gdb.Value | str]]


class Text:
    def __init__(self, text: str) -> None:
        self._text = text

    def to_string(self) -> str:
        return self._text


class Compound(Text):
    def __init__(self, text: str, children: Children) -> None:
        super().__init__(text)
        self._children: list[tuple[str, gdb.Value | str]] = []
        try:
            self._children += children
        except (Error, gdb.error) as error:
            self._children.append(("error", str(error)))

    def children(self) -> Children:
        return iter(self._children)


def _captures(runtime: Runtime, block: int) -> Children:
    """The debug information of a block's code gives the layout of its first argument."""
    function = images.function_at(block_code(runtime, block))
    parameters = function.type.fields() if function and function.type else []
    literal = parameters[0].type if parameters else None
    if literal is None or role_of(runtime, literal) is not Role.OBJECT:
        return
    fields = gdb.Value(block).cast(literal).dereference()
    for field in fields.type.strip_typedefs().fields()[BLOCK_HEADER_FIELDS:]:
        name, value = field.name or "", fields[field]
        type = value.type.strip_typedefs()
        target = type.target().strip_typedefs() if type.code == gdb.TYPE_CODE_PTR else None
        if target and target.code == gdb.TYPE_CODE_STRUCT and "__forwarding" in target.keys():
            value = value["__forwarding"].cast(type)[name]
        # A block may capture itself.
        is_object = role_of(runtime, value.type) is Role.OBJECT
        yield name, summary.with_address(runtime, word_of(value)) if is_object else value


def _printer(runtime: Runtime, value: gdb.Value) -> Text | None:
    match role_of(runtime, value.type):
        case Role.SELECTOR:
            return Text(summary.of_selector(runtime, word_of(value)))
        case Role.OBJECT:
            text, target = (
                summary.with_address(runtime, word_of(value)),
                identify(runtime, word_of(value)),
            )
            is_block = target.kind is Kind.BLOCK
            return Compound(text, _captures(runtime, target.address)) if is_block else Text(text)
        case Role.INSTANCE if value.address is not None:
            target = identify(runtime, word_of(value.address))
            ivars = ((it.name, ivar_values.value_of(runtime, it)) for it in members(target))
            children = _captures(runtime, target.address) if target.kind is Kind.BLOCK else ivars
            return Compound(summary.of_object(runtime, target), children)
    return None


class Lookup:
    """`disable pretty-printer global objc` turns it off."""

    name, enabled = "objc", True

    def __call__(self, value: gdb.Value) -> Text | None:
        try:
            return _printer(found, value) if (found := loaded_runtime()) else None
        except (Error, gdb.error):
            # gdb's own output says why the value cannot be read.
            return None


class Ivar(gdb.Function):
    """An object's ivar, which can be printed, assigned to and watched.
    Usage: $ivar(OBJECT, "NAME")"""

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        if len(arguments) != 2:
            raise gdb.GdbError('Usage: $ivar(OBJECT, "NAME")')
        try:
            target, name = identify(runtime(), word_of(arguments[0])), arguments[1].string()
            ivar = {member.name: member for member in members(target)}.get(name)
            if ivar is None:
                raise Error(f"{summary.of_object(runtime(), target)} has no ivar named {name}")
            value = ivar_values.value_of(runtime(), ivar)
        except Error as error:
            raise gdb.GdbError(str(error)) from error
        if isinstance(value, str):
            raise gdb.GdbError(
                f"there is no debug information for the type of {name}, which is {value}"
            )
        return value


def install() -> None:
    gdb.pretty_printers.append(Lookup())
    Ivar("ivar")
