"""Gives an ivar its type, from the debug information or else from its encoding."""

from ..encoding import ARRAY, RECORD, bare
from ..program import Bits, Member, Program
from .api import SBType, SBValue, lldb

BASIC_TYPES = {
    "c": "SignedChar",
    "C": "UnsignedChar",
    "s": "Short",
    "S": "UnsignedShort",
    "i": "Int",
    "I": "UnsignedInt",
    "l": "Long",
    "L": "UnsignedLong",
    "q": "LongLong",
    "Q": "UnsignedLongLong",
    "f": "Float",
    "d": "Double",
    "D": "LongDouble",
    "B": "Bool",
    "@": "ObjCID",
    "#": "ObjCClass",
    ":": "ObjCSel",
}


def value_of(program: Program, parent: SBValue, ivar: Member) -> SBValue:
    """`parent` is any value of the same process."""
    target = parent.target
    fields = (field for type in target.FindTypes(ivar.owner) for field in type.fields)
    field = next((field for field in fields if field.name == ivar.name), None)
    bits, type = ivar.bits, field.type if field else _decode(parent, ivar.encoding)
    if field and field.is_bitfield:
        is_signed = bool(field.type.GetCanonicalType().GetTypeFlags() & lldb.eTypeIsSigned)
        # lldb lays the class out anew, without the fields that have no name.
        start = bits.start if bits else field.bit_offset % 8
        bits = Bits(start, field.bitfield_bit_size, is_signed)
    if bits:
        type = type or _decode(parent, "q" if bits.is_signed else "Q")
        word = bits.read(program, ivar.address) % (1 << 64)
        data = lldb.SBData.CreateDataFromUInt64Array(lldb.eByteOrderLittle, 8, [word])
        return parent.CreateValueFromData(ivar.name, data, type)
    if type:
        return parent.CreateValueFromAddress(ivar.name, ivar.address, type)
    data = lldb.SBData.CreateDataFromUInt64Array(lldb.eByteOrderLittle, 8, [ivar.address])
    return parent.CreateValueFromData(f"&{ivar.name}", data, _decode(parent, "^v"))


def _decode(parent: SBValue, encoding: str) -> SBType | None:
    target, code = parent.target, encoding[:1]
    if array := ARRAY.fullmatch(encoding):
        element = _decode(parent, bare(array["element"]))
        return element.GetArrayType(int(array["length"])) if element else None
    if record := RECORD.match(encoding):
        return target.FindFirstType(record["name"]) or None
    if code in ("^", "*"):
        return target.GetBasicType(
            lldb.eBasicTypeChar if code == "*" else lldb.eBasicTypeVoid
        ).GetPointerType()
    if code in BASIC_TYPES:
        return target.GetBasicType(getattr(lldb, f"eBasicType{BASIC_TYPES[code]}"))
    return None
