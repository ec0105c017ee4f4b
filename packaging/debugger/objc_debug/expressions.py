"""The Objective-C in an expression for `po`. The debugger evaluates the C around it.

gdb cannot send a message or find an ivar. lldb needs debug information for a method's types, and
the gnustep-2 ABI to name a class or an ivar.
"""

import re

from . import messages
from .classes import Runtime
from .ivars import members
from .objects import Kind, Object, identify
from .program import Error, Member, Value

TOKEN = re.compile(r"""@?"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w$]+|\S""")
STRING_LITERAL = re.compile(r'@("(?:\\.|[^"\\])*")')
SELECTOR_LITERAL = re.compile(r"@selector\(\s*([\w$:]+)\s*\)")
NAME = r"[^\W\d]\w*"
ACCESS = re.compile(
    rf"(?P<base>(?:{NAME}|\[.*\])(?:(?:->|\.){NAME})*)(?P<sign>->|\.)(?P<name>{NAME})"
)
# These are macros, which debug information leaves out.
CONSTANTS = {"nil": messages.NIL, "Nil": messages.NIL, "NULL": Value("0", 0)}
CONSTANTS |= {"NO": Value("0"), "YES": Value("1")}


def evaluate(runtime: Runtime, expression: str) -> Value:
    if value := _evaluate_objc(runtime, expression):
        return value
    # gdb 13 crashes on these.
    if any(STRING_LITERAL.match(token) for token in TOKEN.findall(expression)):
        raise Error('po takes @"..." only alone, or as the receiver or an argument of a message')
    return runtime.program.evaluate(expression)


def _evaluate_objc(runtime: Runtime, expression: str) -> Value | None:
    if expression in CONSTANTS:
        return CONSTANTS[expression]
    if message := _parse_send(expression):
        return _send(runtime, _object(runtime, message[0]), *message[1:])
    if literal := STRING_LITERAL.fullmatch(expression):
        strings = identify(runtime, runtime.class_named("NSString").address)
        return messages.send(runtime, strings, "stringWithUTF8String:", literal[1])
    if literal := SELECTOR_LITERAL.fullmatch(expression):
        return messages.call(runtime, "sel_registerName", [":", "*"], f'"{literal[1]}"')
    if access := ACCESS.fullmatch(expression):
        return _access(runtime, *access.groups())
    if re.fullmatch(NAME, expression) and not runtime.program.has_local(expression):
        return _name(runtime, expression)
    return None


def _object(runtime: Runtime, expression: str) -> Object:
    value = evaluate(runtime, expression)
    if value.word is None:
        raise Error(f"{expression} is not an object")
    return identify(runtime, value.word)


def _name(runtime: Runtime, name: str) -> Value | None:
    if runtime.program.has_local("self") and (ivar := _ivar(_object(runtime, "self"), name)):
        return _read(runtime, ivar)
    cls = runtime.find_class(name)
    return Value(name, cls.address, is_object=True) if cls else None


def _access(runtime: Runtime, base: str, sign: str, name: str) -> Value | None:
    value = evaluate(runtime, base)
    if not value.is_object or value.word is None:
        return None
    target = identify(runtime, value.word)
    if sign == ".":
        return messages.send(runtime, target, name)
    if ivar := _ivar(target, name):
        return _read(runtime, ivar)
    raise Error(f"{base} has no ivar named {name}")


def _ivar(instance: Object, name: str) -> Member | None:
    return {member.name: member for member in members(instance)}.get(name)


def _read(runtime: Runtime, ivar: Member) -> Value:
    if not ivar.encoding.startswith(("@", "#")):
        return runtime.program.read_ivar(ivar)
    return Value("", runtime.program.word(ivar.address), is_object=True)


def _send(runtime: Runtime, receiver: Object, name: str, arguments: list[str]) -> Value:
    if receiver.kind is Kind.NIL:
        return messages.NIL
    encodings = messages.signature_of(messages.method_for(runtime, receiver, name))[3:]
    values = (_argument(runtime, *each) for each in zip(encodings, arguments, strict=True))
    return messages.send(runtime, receiver, name, *values)


def _argument(runtime: Runtime, encoding: str, expression: str) -> int | str:
    if encoding.startswith(("@", "#")) and not expression.isdigit():
        return _object(runtime, expression).address
    value = _evaluate_objc(runtime, expression)
    if value is None:
        return expression
    return value.text if value.word is None or encoding in "fdD" else value.word


def _parse_send(expression: str) -> tuple[str, str, list[str]] | None:
    """The receiver, the selector and the arguments, if the whole expression is one plain send."""
    if not (expression.startswith("[") and expression.endswith("]")):
        return None
    inside = expression[1:-1]
    outermost, depth = [], 0
    for token in TOKEN.finditer(inside):
        depth -= token[0] in ")]}"
        if depth < 0:
            return None
        if depth == 0:
            outermost.append(token)
        depth += token[0] in "([{"
    if len(outermost) < 2 or any(token[0] in "?," for token in outermost):
        return None
    colons = [index for index, token in enumerate(outermost) if token[0] == ":"]
    if not colons:
        return inside[: outermost[-1].start()].strip(), outermost[-1][0], []
    if colons[0] < 2:
        return None
    keywords = [outermost[index - 1] for index in colons]
    ends = [keyword.start() for keyword in keywords[1:]] + [len(inside)]
    arguments = [
        inside[outermost[at].end() : end].strip() for at, end in zip(colons, ends, strict=True)
    ]
    return (
        inside[: keywords[0].start()].strip(),
        "".join(f"{each[0]}:" for each in keywords),
        arguments,
    )
