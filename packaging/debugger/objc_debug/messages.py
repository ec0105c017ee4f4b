"""Sends messages in the program, by the types that the runtime has for each method.

A send becomes a C call whose text holds no name of a class or a selector.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from . import summary
from .classes import Method, Runtime
from .encoding import SCALARS, spell, split_signature
from .installation import REPORT_THREAD
from .objects import Kind, Object, identify
from .program import Error, Value

LONGEST_DESCRIPTION = 1 << 20
NIL = Value("nil", 0, is_object=True, source="0")


def object_value(word: int) -> Value:
    return Value(hex(word), word, is_object=True, source=f"((void *){word:#x})")


def call(runtime: Runtime, function: str, signature: list[str], *arguments: int | str) -> Value:
    """`signature` has the encodings of the result and the arguments. Text is a C expression."""
    address = runtime.program.symbol(function)
    if address is None:
        raise Error(f"the program was linked without {function}")
    return _call_at(runtime, address, signature, *arguments)


def _call_at(runtime: Runtime, address: int, signature: list[str], *arguments: int | str) -> Value:
    program = runtime.program
    if not program.can_call():
        raise Error("this needs a call into the program, which a core dump cannot make")
    if program.thread_name() == REPORT_THREAD:
        raise Error(f"the thread {REPORT_THREAD} cannot run the program's code; select another")
    result, *parameters = map(c_type, signature)
    texts = [hex(each) if isinstance(each, int) else each for each in arguments]
    for index, type in enumerate(parameters):
        texts[index] = f"({type})({texts[index]})"
    for index in range(len(parameters), len(texts)):
        # A small address would pass for an int.
        texts[index] = (
            f"(void *){texts[index]}" if isinstance(arguments[index], int) else texts[index]
        )
    listed = ", ".join(parameters + ["..."] * (len(texts) > len(parameters))) or "void"
    expression = f"(({result} (*)({listed})){address:#x})({', '.join(texts)})"
    # These are more often a BOOL than a character.
    value = program.evaluate(f"(int){expression}" if signature[0] in "cCB" else expression)
    if signature[0] == ":" and value.word is not None:
        return replace(value, text=summary.of_selector(runtime, value.word))
    return replace(value, is_object=signature[0][0] in "@#")


def c_type(encoding: str) -> str:
    if encoding.startswith(("@", "#", ":", "^", "[")):
        return "void *"
    if re.match(r"[{(]\w+[=})]", encoding):
        return spell(encoding)
    if encoding not in SCALARS:
        raise Error(f"po handles numbers, pointers and named structures, not {spell(encoding)}")
    return "unsigned char" if encoding == "B" else SCALARS[encoding]


def method_for(runtime: Runtime, receiver: Object, name: str) -> Method:
    if not receiver.is_alive or receiver.isa is None:
        raise Error(f"cannot send {name} to {summary.with_address(runtime, receiver.address)}")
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
    message, signature = (receiver.address, method.selector, *arguments), signature_of(method)
    if not signature[0].startswith(("{", "(")):
        return call(runtime, "objc_msgSend", signature, *message)
    # Which messenger suits a structure depends on its layout. The lookup only runs `+initialize`.
    call(runtime, "objc_msg_lookup", ["^v", "@", ":"], *message[:2])
    return _call_at(runtime, method_for(runtime, receiver, name).imp, signature, *message)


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
