"""Gives lldb the commands that both debuggers have."""

import inspect

from .. import commands
from ..program import Error
from .api import SBCommandReturnObject, SBDebugger, SBExecutionContext
from .program import loaded_runtime, runtime


class Command:
    run: commands.Command

    def __init__(self, _debugger: SBDebugger, _session: object) -> None:
        pass

    def __call__(
        self,
        debugger: SBDebugger,
        argument: str,
        context: SBExecutionContext,
        result: SBCommandReturnObject,
    ) -> None:
        try:
            for line in self.run(runtime(context.target, context.frame), argument.strip()):
                result.AppendMessage(line)
        except Error as error:
            result.SetError(str(error))

    def get_short_help(self) -> str:
        return inspect.getdoc(self.run) or ""


class PrintObject(Command):
    run = staticmethod(commands.print_object)

    def __call__(
        self,
        debugger: SBDebugger,
        argument: str,
        context: SBExecutionContext,
        result: SBCommandReturnObject,
    ) -> None:
        if context.frame.IsValid() and loaded_runtime(context.target, context.frame):
            super().__call__(debugger, argument, context, result)
        else:
            debugger.GetCommandInterpreter().HandleCommand(f"dwim-print -O -- {argument}", result)


class ListClass(Command):
    run = staticmethod(commands.list_class)


class BreakAtMethod(Command):
    run = staticmethod(commands.break_at_method)


class ListPool(Command):
    run = staticmethod(commands.list_pool)


def add(debugger: SBDebugger, name: str, command: type) -> None:
    """It takes the place of any alias of that name."""
    if debugger.GetCommandInterpreter().AliasExists(name):
        debugger.HandleCommand(f"command unalias {name}")
    path = f"{command.__module__}.{command.__name__}"
    debugger.HandleCommand(
        f"command script add --overwrite --synchronicity current --class {path} {name}"
    )


def install(debugger: SBDebugger) -> None:
    add(debugger, "po", PrintObject)
    add(debugger, "objc-class", ListClass)
    add(debugger, "objc-break", BreakAtMethod)
    add(debugger, "objc-pool", ListPool)
