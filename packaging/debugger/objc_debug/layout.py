"""The facts that `describe!` in src/sys/debugger.rs puts into the library."""

from .program import WORD, Error, Program

# More than any table of the runtime holds, so a larger length is damaged memory.
MOST_ENTRIES = 1 << 28


class NoRuntime(Error):
    def __init__(self) -> None:
        super().__init__(
            "libobjc-rs is not loaded: the program must be running or dumped, and the library"
            " must have its symbol table"
        )


class Layout:
    """`layout["class.name"]` is a number, and `layout["tags.&classes"]` a static's address."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._groups: dict[str, dict[str, int]] = {}
        self._groups["class"] = self._read_group("class")

    def __getitem__(self, fact: str) -> int:
        group, name = fact.split(".")
        if group not in self._groups:
            self._groups[group] = self._read_group(group)
        if name not in self._groups[group]:
            raise Error(
                f"these scripts are from another release than the library: it has no {fact}"
            )
        return self._groups[group][name]

    def _read_group(self, group: str) -> dict[str, int]:
        address = self.program.symbol(f"objc_layout_{group}")
        if address is None:
            raise NoRuntime()
        facts = {}
        while name := self.program.c_string(address):
            address += len(name) + 1
            number = self.program.integer(address, WORD, signed=True)
            facts[name] = (number + address if name.startswith("&") else number) % (1 << 64)
            address += WORD
        return facts

    def field(self, address: int, fact: str) -> int:
        """The word at that offset."""
        return self.program.word(address + self[fact])

    def static(self, fact: str) -> int:
        return self.program.word(self[fact])

    def vector(self, address: int, stride: int) -> range:
        """The addresses of the items of a `Vec`."""
        start = self.program.word(address + self.static("vector.&start"))
        return items(start, self.program.word(address + self.static("vector.&length")), stride)

    def lists(self, address: int) -> list[range]:
        """The same for each list of a `Vec<List<T>>`."""
        return [
            items(
                self.field(each, "list.start"),
                self.program.integer(each + self["list.length"], 4),
                self.program.integer(each + self["list.stride"], 4),
            )
            for each in self.vector(address, self["list.size"])
        ]


def items(start: int, length: int, stride: int) -> range:
    if length > MOST_ENTRIES or (length and not stride):
        raise Error(f"the runtime's table at {start:#x} is damaged")
    return range(start, start + length * stride, stride or 1)
