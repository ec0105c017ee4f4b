"""Lets an expression use the result of an earlier one.

A convenience variable would be a copy, so an assignment to it would not reach the program.
"""

import gdb

_kept: list[gdb.Value] = []


def keep(value: gdb.Value) -> str:
    _kept.append(value)
    return f"$_objc_operand({len(_kept) - 1})"


class Operand(gdb.Function):
    """A part of an expression that po has evaluated. It is not for use by hand."""

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        return _kept[int(arguments[0])]


def install() -> None:
    Operand("_objc_operand")
    gdb.events.before_prompt.connect(lambda *_: _kept.clear())
