"""Where an instance's ivars are. Debug information has their types, but not their offsets."""

from collections.abc import Iterator

from .encoding import BIT_FIELD, bare
from .objects import Kind, Object
from .program import Bits, Member


def members(instance: Object) -> Iterator[Member]:
    """From the root class down, without the class pointer."""
    if instance.kind is not Kind.INSTANCE or instance.isa is None:
        return
    for cls in reversed(list(instance.isa.ancestry())):
        next_bit = 0
        for ivar in cls.ivars():
            bits = None
            if field := BIT_FIELD.fullmatch(bare(ivar.encoding)):
                # Apple's form has only the width: a field follows the one before, or starts a byte.
                start = int(field["position"] or max(next_bit, ivar.offset * 8)) % 8
                bits = Bits(start, int(field["width"]), (field["storage"] or "I").islower())
                next_bit = ivar.offset * 8 + start + bits.width
            if ivar.name and ivar.offset:
                address = instance.address + ivar.offset
                yield Member(ivar.name, cls.name, address, bare(ivar.encoding), bits)
