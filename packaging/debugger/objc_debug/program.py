"""What this package needs from a debugger."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

WORD = 8
LONGEST_NAME = 4096


class Error(Exception):
    """Its text is for the user."""


class Unreadable(Error):
    def __init__(self, address: int) -> None:
        super().__init__(f"cannot read memory at {address:#x}")


class Role(Enum):
    """What a debugger's type stands for."""

    # Also a class or a block.
    OBJECT = auto()
    SELECTOR = auto()
    # What an object pointer points to.
    INSTANCE = auto()


@dataclass(frozen=True)
class Value:
    """The result of an expression."""

    text: str
    # For a pointer, or an integer that could hold one.
    word: int | None = None
    is_object: bool = False
    # C that stands for it in another expression, and repeats no side effect.
    source: str = ""
    # Finds a structure's field, where the debugger may be unable to parse `source`.
    field: Callable[[str], "Value | None"] = lambda _: None


@dataclass(frozen=True)
class Bits:
    # From the lowest bit of the ivar's first byte.
    start: int
    width: int
    is_signed: bool

    def read(self, program: "Program", address: int) -> int:
        size = (self.start + self.width + 7) // 8
        value = program.integer(address, size) >> self.start & (1 << self.width) - 1
        is_negative = self.is_signed and self.width and value >> self.width - 1
        return value - (1 << self.width) if is_negative else value


@dataclass(frozen=True)
class Member:
    name: str
    # The name of the class that declares it.
    owner: str
    address: int
    encoding: str
    # What the encoding says of a bit-field, which under gnustep-2 is nothing.
    bits: Bits | None


class Program(ABC):
    """A stopped process or a core dump."""

    @abstractmethod
    def read(self, address: int, size: int) -> bytes:
        """Raises `Unreadable`."""

    @abstractmethod
    def symbol(self, name: str) -> int | None:
        """The address of one of the runtime's symbols."""

    @abstractmethod
    def function_name(self, address: int) -> str | None: ...

    @abstractmethod
    def source_position(self, address: int) -> str | None: ...

    @abstractmethod
    def register(self, name: str) -> int:
        """In the selected thread's innermost frame."""

    @abstractmethod
    def is_x86(self) -> bool:
        """The other CPU is aarch64."""

    @abstractmethod
    def can_call(self) -> bool: ...

    @abstractmethod
    def thread_name(self) -> str | None:
        """Of the selected thread."""

    @abstractmethod
    def has_local(self, name: str) -> bool:
        """In the selected frame."""

    @abstractmethod
    def evaluate(self, expression: str) -> Value:
        """Raises `Error`, and leaves the program where it was."""

    @abstractmethod
    def read_ivar(self, ivar: Member) -> Value: ...

    @abstractmethod
    def break_in(self, function: int) -> int:
        """Sets a breakpoint after the prologue of the function there, and returns its number."""

    def integer(self, address: int, size: int, signed: bool = False) -> int:
        return int.from_bytes(self.read(address, size), "little", signed=signed)

    def word(self, address: int) -> int:
        return self.integer(address, WORD)

    def c_string(self, address: int, longest: int = LONGEST_NAME) -> str:
        text = b""
        while len(text) < longest and b"\0" not in text:
            try:
                text += self.read(address + len(text), max(len(text), 64))
            except Unreadable:
                # The string may be at the very end of what can be read.
                text += self.read(address + len(text), 1)
        return text.partition(b"\0")[0][:longest].decode(errors="replace")

    def text_at(self, address: int) -> str:
        """The C string that the word at `address` points to. Null is an empty one."""
        text = self.word(address)
        return self.c_string(text) if text else ""
