"""The commands that are the same in both debuggers. A docstring here is the command's help."""

import re
from collections.abc import Callable
from contextlib import nullcontext

from . import expressions, messages, pools, summary
from .classes import Class, Method, Runtime
from .encoding import spell, split_signature
from .methods import code_of
from .objects import Kind, identify
from .program import Error

Command = Callable[[Runtime, str], list[str]]

STEP_HELP = """Step to the next line, or into the method that a message reaches.
Usage: objc-step"""


def print_object(runtime: Runtime, expression: str) -> list[str]:
    """Print an object's description, or the result of a message.
    Usage: po EXPRESSION"""
    if not expression:
        raise Error("po needs an expression, such as: po [array objectAtIndex:0]")
    can_call = runtime.program.can_call()
    with messages.own_pool(runtime) if can_call else nullcontext():
        value = expressions.evaluate(runtime, expression)
        if value.word is None:
            return value.text.splitlines()
        target = identify(runtime, value.word)
        # Any number could pass for nil or a tagged pointer.
        if not value.is_object and target.kind not in (Kind.INSTANCE, Kind.CLASS, Kind.BLOCK):
            return [value.text]
        text = None if target.kind is Kind.BLOCK else messages.description(runtime, target)
        return [summary.with_address(runtime, value.word) if text is None else text]


def list_class(runtime: Runtime, name: str) -> list[str]:
    """List a class's protocols, ivars, properties and methods, as they are now.
    Usage: objc-class NAME"""
    if not name:
        raise Error("objc-class needs the name of a class")
    cls = runtime.class_named(name)
    sides = (("+", cls.metaclass), ("-", cls))
    sections = {
        "protocols": cls.protocols(),
        "ivars": [
            f"{spell(it.encoding)} {it.name}, at offset {it.offset}"
            for it in cls.ivars()
            if it.name
        ],
        "properties": [
            f"{'class ' if sign == '+' else ''}{name}, with attributes {attributes}"
            for sign, side in sides
            for name, attributes in side.properties().items()
        ],
        "methods": [
            f"{sign} {_declaration(method)} runs {_code(runtime, method)}"
            for sign, side in sides
            for method in side.methods()
        ],
    }
    lines = [" : ".join(each.name for each in cls.ancestry())]
    for title, entries in sections.items():
        if entries:
            lines += [f"{title}:", *(f"  {entry}" for entry in entries)]
    return lines


def _declaration(method: Method) -> str:
    types = [spell(each) for each in split_signature(method.encoding)]
    keywords = re.findall(r"[^:]*:", method.name)
    if len(types) != 3 + len(keywords):
        return method.name
    parts = (f"{keyword}({type})" for keyword, type in zip(keywords, types[3:], strict=True))
    return f"({types[0]}){' '.join(parts) or method.name}"


def _code(runtime: Runtime, method: Method) -> str:
    return summary.of_code(runtime.program, code_of(runtime, method.imp))


def break_at_method(runtime: Runtime, argument: str) -> list[str]:
    """Set a breakpoint on the code that a method runs now, even if it is inherited or swizzled.
    Usage: objc-break -[Class selector], or objc-break +[Class selector]"""
    parts = re.fullmatch(r"""(['"]?)([-+])\[\s*(.+?)\s+(\S+?)\s*\]\1""", argument)
    if not parts:
        raise Error("objc-break needs a method, such as -[Class selector] or +[Class selector]")
    _, sign, class_name, selector = parts.groups()
    cls: Class = runtime.class_named(class_name)
    method = (cls.metaclass if sign == "+" else cls).find_method(selector)
    if method is None:
        raise Error(f"there is no method {sign}[{class_name} {selector}]")
    if not runtime.program.can_call():
        raise Error("a core dump cannot run to a breakpoint")
    number = runtime.program.break_in(code_of(runtime, method.imp))
    return [f"Breakpoint {number}: {sign}[{class_name} {selector}] runs {_code(runtime, method)}"]


def list_pool(runtime: Runtime, argument: str) -> list[str]:
    """List the objects that this thread has autoreleased, oldest first.
    Usage: objc-pool"""
    if argument:
        raise Error("objc-pool takes no arguments")
    objects = pools.autoreleased(runtime)
    heading = f"{len(objects)} autoreleased object{'' if len(objects) == 1 else 's'}"
    return [heading, *(f"  {summary.with_address(runtime, word)}" for word in objects)]
