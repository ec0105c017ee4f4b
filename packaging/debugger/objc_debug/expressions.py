"""The Objective-C in an expression for `po`. The debugger evaluates the C around it.

gdb cannot send a message, and reads or writes the wrong place for an ivar. lldb needs debug
information for a method's types, and the gnustep-2 ABI to name a class or an ivar. So neither sees
any of those: each is evaluated here, wherever it stands, and its result takes its place.
"""

import re
from contextlib import suppress
from dataclasses import replace

from . import messages, summary
from .classes import Runtime
from .ivars import members
from .objects import Kind, Object, identify
from .program import Error, Member, Value
from .syntax import NAME, Send, is_operand, parse_send, tokens_of

# Text is C that has not been evaluated yet.
Operand = Value | str

# These are macros, which debug information leaves out.
CONSTANTS: dict[str, Operand] = {"nil": messages.NIL, "Nil": messages.NIL}
CONSTANTS |= {"NULL": "0", "NO": "0", "YES": "1"}
# What follows one of these is a name or a type for the debugger alone.
QUOTING = ("sizeof", "struct", "union", "enum", "::")
CONDITIONS = ("?", "&&", "||")
POINTER_CAST = re.compile(r"\(\s*(?:struct\s+)?(?P<name>[\w$]+)\s*(?P<star>\*?)\s*\)")
CAST = re.compile(r"\([\w\s]+(\*[\s*]*)?\)")


def evaluate(runtime: Runtime, expression: str) -> Value:
    evaluator = _Evaluator(runtime)
    return evaluator.value(evaluator.whole(tokens_of(expression)))


def _source(operand: Operand) -> str:
    if isinstance(operand, str):
        return operand
    if not operand.source:
        raise Error(f"{operand.text or 'a void result'} cannot be part of an expression")
    return operand.source


class _Evaluator:
    """Its methods take the tokens that they use off the front of the list."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._is_conditional = runtime, False

    def value(self, operand: Operand) -> Value:
        return self._runtime.program.evaluate(operand) if isinstance(operand, str) else operand

    def whole(self, tokens: list[str]) -> Operand:
        operands = []
        while tokens:
            operands.append(self._next(tokens))
        return operands[0] if len(operands) == 1 else " ".join(map(_source, operands))

    def _object(self, operand: Operand) -> Object:
        value = self.value(operand)
        if value.word is None and not value.text.isdigit():
            raise Error(f"{value.text or 'a void result'} is not an object")
        return identify(self._runtime, int(value.text) if value.word is None else value.word)

    def _next(self, tokens: list[str]) -> Operand:
        token = tokens.pop(0)
        if tokens and token in QUOTING:
            return f"{token} {tokens.pop(0)}"
        if not is_operand(token):
            self._is_conditional |= token in CONDITIONS
            return token
        if tokens and self._is_object_cast(token):
            prefix = tokens.pop(0) if tokens[0] in ("*", "&") and len(tokens) > 1 else ""
            operand = self._next(tokens)
            target = self._object(prefix + _source(operand) if prefix else operand)
            return messages.object_value(target.address)
        if tokens and CAST.fullmatch(token) and is_operand(tokens[0]):
            if not tokens[0].startswith("[") or parse_send(tokens[0]):
                return token
        operand = self._primary(token, tokens)
        while tokens:
            if tokens[0] in ("->", ".") and len(tokens) > 1:
                operand = self._member(self.value(operand), tokens.pop(0), tokens.pop(0), tokens)
            elif tokens[0].startswith("["):
                operand = self._element(self.value(operand), tokens.pop(0))
            elif tokens[0].startswith("("):
                operand = f"{_source(operand)}({_source(self._inside(tokens.pop(0)))})"
            else:
                break
        return operand

    def _inside(self, brackets: str) -> Operand:
        return self.whole(tokens_of(brackets[1:-1]))

    def _is_object_cast(self, token: str) -> bool:
        cast = POINTER_CAST.fullmatch(token)
        if cast and cast["star"]:
            return cast["name"] in self._runtime.compiled_classes()
        return bool(cast and cast["name"] in ("id", "Class"))

    def _primary(self, token: str, tokens: list[str]) -> Operand:
        runtime = self._runtime
        if send := parse_send(token):
            return self._send(send)
        if token.startswith("("):
            inside = self._inside(token)
            return f"({inside})" if isinstance(inside, str) else inside
        if token.startswith('@"'):
            strings = identify(runtime, runtime.class_named("NSString").address)
            return messages.send(runtime, strings, "stringWithUTF8String:", token[1:])
        if token == "@selector" and tokens:
            name = tokens.pop(0)[1:-1].replace(" ", "")
            return messages.call(runtime, "sel_registerName", [":", "*"], f'"{name}"')
        if NAME.fullmatch(token) and not runtime.program.has_local(token):
            return CONSTANTS.get(token) or self._name(token)
        return token

    def _name(self, name: str) -> Operand:
        instance = Object(Kind.NIL)
        # It may have been optimized out.
        with suppress(Error):
            if self._runtime.program.has_local("self"):
                instance = self._object("self")
        if ivar := _ivar(instance, name):
            return self._read(ivar)
        cls = self._runtime.find_class(name)
        return messages.object_value(cls.address) if cls else name

    def _member(self, base: Value, sign: str, name: str, tokens: list[str]) -> Operand:
        if not base.is_object:
            return base.field(name) or f"{_source(base)}{sign}{name}"
        target = self._object(base)
        if sign == "->":
            if ivar := _ivar(target, name):
                return self._read(ivar)
            raise Error(f"{summary.of_object(self._runtime, target)} has no ivar named {name}")
        getter, setter = _accessors(target, name)
        if tokens[:1] != ["="]:
            return self._message(target, getter, [])
        del tokens[0]
        return self._message(target, setter, [self.whole(tokens)])

    def _element(self, base: Value, brackets: str) -> Operand:
        index = self.value(self._inside(brackets))
        if not base.is_object:
            return f"{_source(base)}[{_source(index)}]"
        name = "objectForKeyedSubscript:" if index.is_object else "objectAtIndexedSubscript:"
        return self._message(self._object(base), name, [index])

    def _read(self, ivar: Member) -> Value:
        value = self._runtime.program.read_ivar(ivar)
        if not ivar.encoding.startswith(("@", "#")):
            return value
        plain = messages.object_value(self._runtime.program.word(ivar.address))
        return replace(plain, source=value.source or plain.source)

    def _send(self, send: Send) -> Value:
        if not all(send.arguments):
            raise Error(f"an argument of {send.selector} is missing")
        receiver = self._object(self.whole(send.receiver))
        # A condition in an argument does not govern the message itself.
        was_conditional = self._is_conditional
        arguments = [self.whole(each) for each in send.arguments]
        self._is_conditional = was_conditional
        return self._message(receiver, send.selector, arguments)

    def _message(self, receiver: Object, name: str, arguments: list[Operand]) -> Value:
        if self._is_conditional:
            raise Error(f"po sends no message after ?, && or ||; send {name} by itself")
        if receiver.kind is Kind.NIL:
            return messages.NIL
        encodings = messages.signature_of(messages.method_for(self._runtime, receiver, name))[3:]
        encodings += [""] * (len(arguments) - len(encodings))
        values = map(self._argument, encodings, arguments)
        return messages.send(self._runtime, receiver, name, *values)

    def _argument(self, encoding: str, operand: Operand) -> int | str:
        """A `__weak` variable holds no address. A variadic argument has no encoding."""
        if not encoding:
            operand = self.value(operand)
        if encoding.startswith(("@", "#")) or isinstance(operand, Value) and operand.is_object:
            return self._object(operand).address
        return _source(operand)


def _ivar(instance: Object, name: str) -> Member | None:
    return {member.name: member for member in members(instance)}.get(name)


def _accessors(target: Object, name: str) -> tuple[str, str]:
    """A property's getter and setter."""
    declarations = (
        (cls.properties().get(name) for cls in target.isa.ancestry()) if target.isa else ()
    )
    attributes = {
        each[:1]: each[1:] for each in next(filter(None, declarations), "").split(",")[1:]
    }
    return attributes.get("G", name), attributes.get("S", f"set{name[0].upper()}{name[1:]}:")
