"""The text of string literals, in each layout that a compiler gives them."""

from .classes import Runtime
from .objects import Kind, Object
from .program import WORD, Program

MOST_BYTES = 1000
TAGGED_CLASSES = ("NSTaggedPointerString", "GSTinyString")
GNUSTEP_ASCII, GNUSTEP_UTF16 = 0, 2
CORE_FOUNDATION_UTF16 = 0x10


def text_of(runtime: Runtime, string: Object) -> str | None:
    """None for any object but a literal or a string of libobjc-nsobject."""
    if string.isa is None or string.kind not in (Kind.INSTANCE, Kind.TAGGED):
        return None
    program, address, name = runtime.program, string.address, string.isa.visible.name
    if string.kind is Kind.TAGGED:
        return _unpack(address) if name in TAGGED_CLASSES else None
    if name == "NSInlineString":
        return _decode(program.c_string(address + WORD, MOST_BYTES + 1).encode(), "utf-8")
    if name == "__NSCFConstantString":
        data, length = program.word(address + 16), program.word(address + 24)
        if program.integer(address + 8, 4) & CORE_FOUNDATION_UTF16:
            return _read(program, data, 2 * length, "utf-16-le")
        return _read(program, data, length, "utf-8")
    if name in ("NSConstantString", "NXConstantString"):
        return _constant(program, address)
    return None


def _unpack(bits: int) -> str:
    return "".join(chr(bits >> (57 - 7 * index) & 0x7F) for index in range(min(bits >> 3 & 0xF, 8)))


def _constant(program: Program, address: int) -> str:
    """One class has two layouts. crates/nsobject/src/literals.rs says why this tells them apart."""
    encoding, length, size = (program.integer(address + offset, 4) for offset in (8, 12, 16))
    if (encoding, size) == (GNUSTEP_ASCII, length):
        return _read(program, program.word(address + 24), size, "utf-8")
    if (encoding, size) == (GNUSTEP_UTF16, 2 * length):
        return _read(program, program.word(address + 24), size, "utf-16-le")
    return _read(program, program.word(address + 8), size, "utf-8")


def _read(program: Program, address: int, size: int, codec: str) -> str:
    return _decode(program.read(address, min(size, MOST_BYTES + 1)) if size else b"", codec)


def _decode(data: bytes, codec: str) -> str:
    return data[:MOST_BYTES].decode(codec, "replace") + ("..." if len(data) > MOST_BYTES else "")
