"""Works out, at the first instruction of a function that sends, which methods it will reach."""

from dataclasses import dataclass
from enum import Enum, auto

from .classes import Class, Runtime
from .methods import code_of
from .objects import identify
from .program import WORD, Error, Program

# `libobjc-inline` gives each image its own copy of a function under this prefix.
INLINE_PREFIX = "__wrap_"
# A messenger that has missed the cache ends here, about to jump to the code that was chosen.
MISS_ENDS = "objc_messenger_miss_ends"


class Receiver(Enum):
    OBJECT = auto()
    BY_REFERENCE = auto()
    # A `struct objc_super`, and the search starts at its class or above that.
    SUPER = auto()
    ABOVE = auto()


@dataclass(frozen=True)
class Sender:
    receiver: Receiver = Receiver.OBJECT
    # On x86_64 a pointer to the result comes before the receiver.
    has_result_pointer: bool = False
    # The selector is the second word of a record.
    is_fixup: bool = False
    # What a function without a selector argument sends. `+` goes to a class, and `-` then to
    # its new instance.
    messages: tuple[str, ...] = ()


ALLOCATION = ("+alloc", "+allocWithZone:")
SENDERS = {
    **{
        f"objc_msgSend{kind}{result}{fixup}": Sender(receiver, result == "_stret", bool(fixup))
        for kind, receiver, results in [
            ("", Receiver.OBJECT, ["", "_stret", "_fpret", "_fp2ret"]),
            ("Super", Receiver.SUPER, ["", "_stret"]),
            ("Super2", Receiver.ABOVE, ["", "_stret"]),
        ]
        for result in results
        for fixup in ([""] if kind == "Super" else ["", "_fixup"])
    },
    "objc_msg_lookup": Sender(),
    "objc_msg_lookup_stret": Sender(),
    "objc_msg_lookup_sender": Sender(Receiver.BY_REFERENCE),
    "objc_msg_lookup_super": Sender(Receiver.SUPER),
    "objc_msg_lookup_super_stret": Sender(Receiver.SUPER),
    "objc_slot_lookup_super": Sender(Receiver.SUPER),
    "objc_alloc": Sender(messages=ALLOCATION),
    "objc_allocWithZone": Sender(messages=("+allocWithZone:",)),
    "objc_alloc_init": Sender(messages=(*ALLOCATION, "-init")),
    "objc_retain": Sender(messages=("retain",)),
    "objc_release": Sender(messages=("release",)),
    "objc_autorelease": Sender(messages=("autorelease",)),
}


def sender_named(function: str) -> Sender | None:
    return SENDERS.get(function.removeprefix(INLINE_PREFIX))


def code_reached(runtime: Runtime, sender: Sender) -> list[int] | None:
    """None if the class lists no such method, so that only `MISS_ENDS` will tell."""
    try:
        start, selector = _read_arguments(runtime, sender)
        if start is None:
            return []
        if sender.messages:
            found = [_implied(runtime, start, message) for message in sender.messages]
            return [code for code in found if code]
        method = start.find_method(runtime.selector_name(selector) or "")
        return [code_of(runtime, method.imp)] if method else None
    except Error:
        # The send itself will show what is wrong.
        return []


def code_chosen(runtime: Runtime) -> int:
    """At `MISS_ENDS`."""
    return code_of(runtime, runtime.program.register("r11" if runtime.program.is_x86() else "x17"))


def return_address(program: Program) -> int:
    """At a function's first instruction, or at `MISS_ENDS`."""
    return program.word(program.register("sp")) if program.is_x86() else program.register("x30")


def _read_arguments(runtime: Runtime, sender: Sender) -> tuple[Class | None, int]:
    program = runtime.program
    registers = (
        ("rdi", "rsi", "rdx")[sender.has_result_pointer :] if program.is_x86() else ("x0", "x1")
    )
    receiver, selector = map(program.register, registers[:2])
    if sender.is_fixup:
        selector = program.word(selector + WORD)
    if sender.receiver is Receiver.OBJECT:
        return identify(runtime, receiver).isa, selector
    if sender.receiver is Receiver.BY_REFERENCE:
        return identify(runtime, program.word(receiver)).isa, selector
    cls = runtime.class_at(program.word(receiver + WORD)) if program.word(receiver) else None
    return cls.superclass if cls and sender.receiver is Receiver.ABOVE else cls, selector


def _implied(runtime: Runtime, start: Class, message: str) -> int | None:
    cls: Class | None = start
    if message.startswith("-"):
        cls = runtime.class_at(runtime.layout.field(start.record, "record.instance_class"))
    method = cls.find_method(message.lstrip("+-")) if cls else None
    return code_of(runtime, method.imp) if method else None
