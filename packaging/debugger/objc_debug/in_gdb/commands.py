"""Gives gdb the commands that both debuggers have."""

import inspect

import gdb

from .. import commands
from ..program import Error
from .program import runtime


class Command(gdb.Command):
    def __init__(self, name: str, run: commands.Command) -> None:
        self.__doc__, self._run = inspect.getdoc(run), run
        super().__init__(name, gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            lines = self._run(runtime(), argument.strip())
        except Error as error:
            raise gdb.GdbError(str(error)) from error
        gdb.write("".join(f"{line}\n" for line in lines))


def install() -> None:
    # gdb's alias `po` follows the command that it stands for.
    Command("print-object", commands.print_object)
    Command("objc-class", commands.list_class)
    Command("objc-break", commands.break_at_method)
    Command("objc-pool", commands.list_pool)
