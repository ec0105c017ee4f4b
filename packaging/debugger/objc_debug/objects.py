"""Finds out what a word of type `id` stands for, without trusting it."""

from dataclasses import dataclass
from enum import Enum, auto

from .classes import Class, Runtime
from .program import WORD, Unreadable

# What `objc-run --zombies` and the Foundation turn a freed object into.
ZOMBIE_CLASSES = ("_FreedObject", "NSZombie")
# In debug information, a block's own fields come before what it captured.
BLOCK_HEADER_FIELDS = 5
BLOCK_ROOTS = ("_NSBlock", "NSBlock")


class Kind(Enum):
    NIL = auto()
    INSTANCE = auto()
    CLASS = auto()
    BLOCK = auto()
    TAGGED = auto()
    FREED = auto()
    WILD = auto()


@dataclass(frozen=True)
class Object:
    kind: Kind
    address: int = 0
    # Where a send starts to search. A freed object may still have one.
    isa: Class | None = None
    # Whether the word was the content of a `__weak` variable.
    is_weak: bool = False

    @property
    def is_alive(self) -> bool:
        return self.kind not in (Kind.NIL, Kind.FREED, Kind.WILD)


def identify(runtime: Runtime, word: int) -> Object:
    layout = runtime.layout
    try:
        if tag := word & layout["tags.mask"]:
            isa = runtime.class_at(runtime.program.word(layout["tags.&classes"] + tag * WORD))
            return Object(Kind.TAGGED if isa else Kind.WILD, word, isa)
        if word & layout["count.marks"] == layout["count.marks"]:
            referent = _in_memory(runtime, _load_weak(runtime, word))
            return Object(referent.kind, referent.address, referent.isa, is_weak=True)
        return _in_memory(runtime, word)
    except Unreadable:
        return Object(Kind.WILD, word)


def _in_memory(runtime: Runtime, address: int) -> Object:
    if address == 0:
        return Object(Kind.NIL)
    layout, program = runtime.layout, runtime.program
    is_freed = False
    start = layout.field(layout["heap.&bounds"], "heap.start")
    # aarch64 ignores the top byte of an address.
    offset = (address if program.is_x86() else address % (1 << 56)) - start
    if 0 <= offset < layout.field(layout["heap.&bounds"], "heap.length"):
        if not _has_slot_at(runtime, offset):
            return Object(Kind.WILD, address)
        count = program.word(address - layout["heap.header"])
        # Pages that have gone back to the system read as zero.
        is_freed = count == 0 or bool(count & layout["count.freed"])
    first_word = program.word(address)
    isa = runtime.class_at(first_word)
    if isa and isa.name in ZOMBIE_CLASSES and not isa.is_meta:
        return Object(Kind.FREED, address)
    if is_freed:
        return Object(Kind.FREED, address, isa)
    if isa is None:
        interposed = layout["block_classes.&interposed"]
        is_block = first_word and first_word in map(program.word, (interposed, interposed + WORD))
        return Object(Kind.BLOCK if is_block else Kind.WILD, address)
    if isa.is_meta:
        return Object(Kind.CLASS if runtime.class_at(address) else Kind.WILD, address, isa)
    return Object(Kind.BLOCK if isa.is_kind_of(*BLOCK_ROOTS) else Kind.INSTANCE, address, isa)


def _has_slot_at(runtime: Runtime, offset: int) -> bool:
    """As `Slot::at` in src/memory/heap/mod.rs."""
    layout = runtime.layout
    start = layout.field(layout["heap.&bounds"], "heap.start")
    slab = start - (offset // layout["heap.slab_bytes"] + 1) * layout["heap.description"]
    reciprocal = layout.field(slab, "heap.reciprocal")
    return offset * reciprocal % (1 << 64) < reciprocal


def _load_weak(runtime: Runtime, content: int) -> int:
    """As `Content::reference` in src/memory/weak_variable.rs. Zero once the object is dying."""
    layout = runtime.layout
    number = content % layout["weak.in_side_record"] // layout["weak.number_step"]
    if content & layout["weak.in_side_record"]:
        index, stripe = divmod(number, layout["side.stripes"])
        vector = (
            layout["side.&table"] + stripe * layout["side.stripe_size"] + layout["side.records"]
        )
        records = layout.vector(vector, layout["side.record_size"])
        if index >= len(records):
            return 0
        count = layout.field(records[index], "side.count")
        address = ~layout.field(records[index], "side.inverted_address") % (1 << 64)
    else:
        start = layout.field(layout["heap.&bounds"], "heap.start")
        address = start + number * layout["heap.alignment"]
        count = runtime.program.word(address - layout["heap.header"])
    is_same_generation = (count ^ content) < layout["count.generation_step"]
    is_alive = count & layout["count.owners"] and not count & layout["count.dying"]
    return address if is_same_generation and is_alive else 0


def block_code(runtime: Runtime, block: int) -> int:
    return runtime.layout.field(block, "block.code")
