"""One line about an object or a selector."""

import json

from . import strings
from .classes import Runtime
from .encoding import spell
from .objects import Kind, Object, block_code, identify
from .program import Error, Member, Program


def of_code(program: Program, address: int) -> str:
    name, position = program.function_name(address), program.source_position(address)
    return f"{name or hex(address)}{f' at {position}' if position else ''}"


def of_selector(runtime: Runtime, selector: int) -> str:
    if selector == 0:
        return "NULL"
    name = runtime.selector_name(selector)
    return "<not a selector>" if name is None else f"@selector({name})"


def of_object(runtime: Runtime, target: Object) -> str:
    try:
        text = _of_referent(runtime, target)
    except Error as error:
        text = f"<damaged object: {error}>"
    if not target.is_weak:
        return text
    return f"weak {target.address:#x} {text}" if target.address else "weak nil"


def with_address(runtime: Runtime, word: int) -> str:
    target = identify(runtime, word)
    text = of_object(runtime, target)
    return text if target.is_weak or word == 0 else f"{word:#x} {text}"


def of_untyped_ivar(runtime: Runtime, ivar: Member) -> str:
    """For one whose type the debugger does not have."""
    match ivar.encoding[:1]:
        case "@" | "#":
            return with_address(runtime, runtime.program.word(ivar.address))
        case ":":
            return of_selector(runtime, runtime.program.word(ivar.address))
        case "^" | "*":
            return hex(runtime.program.word(ivar.address))
        case _:
            return f"<{spell(ivar.encoding)} at {ivar.address:#x}>"


def _of_referent(runtime: Runtime, target: Object) -> str:
    name = target.isa.visible.name if target.isa else "object"
    if (text := strings.text_of(runtime, target)) is not None:
        return "@" + json.dumps(text, ensure_ascii=False)
    match target.kind:
        case Kind.NIL:
            return "nil"
        case Kind.WILD:
            return "<not an object>"
        case Kind.FREED:
            return f"<freed {name}>"
        case Kind.TAGGED:
            return (
                f"tagged {name}, payload {target.address // (runtime.layout['tags.mask'] + 1):#x}"
            )
        case Kind.BLOCK:
            return f"^{of_code(runtime.program, block_code(runtime, target.address))}"
        case Kind.CLASS:
            cls = runtime.class_at(target.address)
            return f"{'metaclass' if cls and cls.is_meta else 'class'} {cls.name if cls else name}"
        case Kind.INSTANCE:
            return name
