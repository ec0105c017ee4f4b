"""The program, as gdb shows it."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import lru_cache

import gdb

from ..classes import Runtime
from ..layout import NoRuntime
from ..program import WORD, Error, Member, Program, Role, Unreadable, Value
from . import images, ivar_values, operands
from .types import role_of


class GdbProgram(Program):
    def __init__(self) -> None:
        self._symbols: dict[str, int | None] = {}
        layout, messenger = self.symbol("objc_layout_class"), self.symbol("objc_msgSend")
        # A program that has the archive gets a second, idle runtime from objc-run. gdb prefers the
        # first image for a global symbol, but the last for a local one.
        if layout and messenger and gdb.solib_name(layout) and not gdb.solib_name(messenger):
            listed = images.symbols_starting("objc_", "variables") + images.symbols_starting(
                "objc_"
            )
            self._symbols |= {name: at for at, name in listed if not gdb.solib_name(at)}

    def read(self, address: int, size: int) -> bytes:
        try:
            return bytes(gdb.selected_inferior().read_memory(address, size))
        except (gdb.error, OverflowError) as error:
            raise Unreadable(address) from error

    def symbol(self, name: str) -> int | None:
        if name not in self._symbols:
            try:
                with _in_c():
                    self._symbols[name] = word_of(gdb.parse_and_eval(f"&{name}"))
            except gdb.error:
                self._symbols[name] = None
        return self._symbols[name]

    def function_name(self, address: int) -> str | None:
        if function := images.function_at(address):
            return function.print_name
        found = re.match(
            r"(.*) in section ", gdb.execute(f"info symbol {address:#x}", to_string=True)
        )
        return found[1] if found else None

    def source_position(self, address: int) -> str | None:
        place = gdb.find_pc_line(address)
        return f"{os.path.basename(place.symtab.filename)}:{place.line}" if place.symtab else None

    def register(self, name: str) -> int:
        try:
            return word_of(gdb.newest_frame().read_register(name))
        except (gdb.error, ValueError) as error:
            raise Error(f"gdb cannot read the register {name}") from error

    def is_x86(self) -> bool:
        return "x86-64" in gdb.selected_inferior().architecture().name()

    def can_call(self) -> bool:
        connection = gdb.selected_inferior().connection
        return connection is not None and connection.type != "core"

    def thread_name(self) -> str | None:
        return gdb.selected_thread().name

    def has_local(self, name: str) -> bool:
        try:
            block: gdb.Block | None = gdb.selected_frame().block()
        except RuntimeError:
            return False
        while block and not (block.is_static or block.is_global):
            if any(symbol.name == name for symbol in block):
                return True
            block = block.superblock
        return False

    def evaluate(self, expression: str) -> Value:
        try:
            with _in_c() if "rust" in _language() else nullcontext(), _undisturbed():
                return _result(gdb.parse_and_eval(expression))
        except gdb.error as error:
            raise Error(str(error)) from error

    def read_ivar(self, ivar: Member) -> Value:
        value = ivar_values.value_of(runtime(), ivar)
        return Value(value) if isinstance(value, str) else _result(value)

    def break_in(self, function: int) -> int:
        gdb.execute(f"break *{images.after_prologue(function):#x}", to_string=True)
        return gdb.breakpoints()[-1].number


def word_of(value: gdb.Value) -> int:
    return int(value) % (1 << 64)


def _result(value: gdb.Value) -> Value:
    if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        value = value.referenced_value()
    type = value.type.strip_typedefs()
    if type.code == gdb.TYPE_CODE_VOID:
        return Value("")
    is_word = type.code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_INT) and type.sizeof == WORD
    role = role_of(runtime(), type)
    # gdb would look for an instance's ivars in the wrong place.
    source = "" if role is Role.INSTANCE else operands.keep(value)
    return Value(str(value), word_of(value) if is_word else None, role is Role.OBJECT, source)


def _language() -> str:
    return gdb.execute("show language", to_string=True)


@contextmanager
def _in_c() -> Iterator[None]:
    """In Rust a bare symbol is unknown. In Objective-C gdb asks the program if it is a class."""
    earlier = gdb.parameter("language")
    gdb.execute("set language c", to_string=True)
    try:
        yield
    finally:
        gdb.execute(f"set language {earlier}", to_string=True)


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Calls made meanwhile pass every breakpoint."""
    with ExitStack() as undo:
        for each in (*gdb.breakpoints(), *internal_breakpoints):
            if each.is_valid() and each.enabled and each.type == gdb.BP_BREAKPOINT:
                each.enabled = False
                undo.callback(setattr, each, "enabled", True)
        yield


# Ours that last, which `gdb.breakpoints` leaves out.
internal_breakpoints: list[gdb.Breakpoint] = []


@lru_cache(maxsize=1)
def _runtime_during(epoch: object) -> Runtime | None:
    try:
        return Runtime(GdbProgram()) if gdb.selected_inferior().pid else None
    except Error:
        return None


def loaded_runtime() -> Runtime | None:
    return _runtime_during(images.epoch())


def runtime() -> Runtime:
    if found := loaded_runtime():
        return found
    raise NoRuntime()
