"""Sends messages in the program, by the types that the runtime has for each method.

A send becomes a C call whose text holds no name of a class or a selector.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from . import summary
from .classes import Method, Runtime
from .encoding import SCALARS, spell, split_signature
from .objects import Kind, Object, identify
from .program import Error, Value

LONGEST_DESCRIPTION = 1 << 20
NIL = Value("nil", 0, is_object=True)


def call(runtime: Runtime, function: str, signature: list[str], *arguments: int | str) -> Value:
    """`signature` has the encodings of the result and the arguments. Text is a C expression."""
    program = runtime.program
    if not program.can_call():
        raise Error("this needs a call into the program, which a core dump cannot make")
    address = program.symbol(function)
    if address is None:
        raise Error(f"the program was linked without {function}")
    parameters = [c_type(encoding) for encoding in signature[1:]]
    texts = (hex(each) if isinstance(each, int) else each for each in arguments)
    casts = ", ".join(f"({type})({text})" for type, text in zip(parameters, texts, strict=True))
    pointer = f"{c_type(signature[0])} (*)({', '.join(parameters) or 'void'})"
    return evaluate_as(runtime, signature[0], f"(({pointer}){address:#x})({casts})")


def evaluate_as(runtime: Runtime, encoding: str, expression: str) -> Value:
    """`expression` is of the `c_type` for `encoding`."""
    # These are more often a BOOL than a character.
    value = runtime.program.evaluate(f"(int){expression}" if encoding in "cCB" else expression)
    if encoding == ":" and value.word is not None:
        return Value(summary.of_selector(runtime, value.word), value.word)
    return Value(value.text, value.word, is_object=encoding[0] in "@#")


def c_type(encoding: str) -> str:
    if encoding.startswith(("@", "#", ":", "^")):
        return "void *"
    if encoding not in SCALARS:
        raise Error(f"po handles numbers and pointers, but not {spell(encoding)}")
    return "unsigned char" if encoding == "B" else SCALARS[encoding]


def method_for(runtime: Runtime, receiver: Object, name: str) -> Method:
    if not receiver.is_alive or receiver.isa is None:
        what = summary.of_object(runtime, receiver)
        raise Error(f"cannot send {name} to {receiver.address:#x} {what}")
    if method := receiver.isa.find_method(name):
        return method
    sign = "+" if receiver.kind is Kind.CLASS else "-"
    raise Error(f"there is no method {sign}[{receiver.isa.visible.name} {name}]")


def signature_of(method: Method) -> list[str]:
    signature = split_signature(method.encoding)
    if len(signature) != 3 + method.name.count(":"):
        raise Error(
            f"the types of {method.name} are '{method.encoding}', which does not fit its name"
        )
    return signature


def send(runtime: Runtime, receiver: Object, name: str, *arguments: int | str) -> Value:
    if receiver.kind is Kind.NIL:
        return NIL
    method = method_for(runtime, receiver, name)
    message = (receiver.address, method.selector, *arguments)
    return call(runtime, "objc_msgSend", signature_of(method), *message)


@contextmanager
def own_pool(runtime: Runtime) -> Iterator[None]:
    """Keeps what the debugger's messages autorelease out of the program's pools."""
    token = call(runtime, "objc_autoreleasePoolPush", ["^v"]).word or 0
    try:
        yield
    finally:
        if runtime.program.can_call():
            call(runtime, "objc_autoreleasePoolPop", ["v", "^v"], token)


def description(runtime: Runtime, target: Object) -> str | None:
    """None for an object that cannot describe itself."""
    if not (target.is_alive and target.isa and runtime.program.can_call()):
        return None
    name = next(filter(target.isa.find_method, ("debugDescription", "description")), None)
    if name is None:
        return None
    string = identify(runtime, send(runtime, target, name).word or 0)
    text = send(runtime, string, "UTF8String").word
    return runtime.program.c_string(text, LONGEST_DESCRIPTION) if text else None
