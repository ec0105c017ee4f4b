"""Gives an ivar its type, from the debug information or else from its encoding."""

from collections.abc import Iterator

import gdb

from .. import summary
from ..classes import Runtime
from ..encoding import ARRAY, RECORD, SCALARS, bare
from ..program import Bits, Member


def value_of(runtime: Runtime, ivar: Member) -> gdb.Value | str:
    """Text stands for a value whose type gdb does not have."""
    declared = _struct(ivar.owner)
    field = (
        next((it for it in _fields(declared) if it.name == ivar.name), None) if declared else None
    )
    if field and field.type and field.bitsize:
        is_signed = field.type.strip_typedefs().is_signed
        bits = Bits((field.bitpos or 0) % 8, field.bitsize, is_signed)
        return gdb.Value(bits.read(runtime.program, ivar.address)).cast(field.type)
    if ivar.bits:
        return gdb.Value(ivar.bits.read(runtime.program, ivar.address))
    type = field.type if field else _decode(ivar.encoding)
    if type is None:
        return summary.of_untyped_ivar(runtime, ivar)
    return gdb.Value(ivar.address).cast(type.pointer()).dereference()


def _fields(type: gdb.Type) -> Iterator[gdb.Field]:
    return (field for field in type.fields() if not field.is_base_class)


def _lookup(name: str) -> gdb.Type | None:
    try:
        return gdb.lookup_type(name)
    except gdb.error:
        return None


def _struct(name: str) -> gdb.Type | None:
    type = _lookup(f"struct {name}")
    return type if type and type.sizeof else None


def _decode(encoding: str) -> gdb.Type | None:
    if array := ARRAY.fullmatch(encoding):
        element = _decode(bare(array["element"]))
        return element.array(int(array["length"]) - 1) if element else None
    if record := RECORD.match(encoding):
        return _struct(record["name"]) if encoding.startswith("{") else None
    architecture = gdb.selected_inferior().architecture()
    code = encoding[:1]
    if code and code in "cCsSiIlLqQB":
        size = {"c": 8, "b": 8, "s": 16, "i": 32}.get(code.lower(), 64)
        return architecture.integer_type(size, code.islower())
    if code in ("f", "d"):
        return _lookup(SCALARS[code]) or _lookup("f32" if code == "f" else "f64")
    return None
