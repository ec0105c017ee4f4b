"""Classes, their members, and selectors."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from .layout import Layout, items
from .program import WORD, Error, Program, Unreadable


@dataclass(frozen=True)
class Ivar:
    name: str
    encoding: str
    offset: int


@dataclass(frozen=True)
class Method:
    name: str
    selector: int
    encoding: str
    imp: int


class Runtime:
    """It keeps only what stays true for as long as one process has the same images."""

    def __init__(self, program: Program) -> None:
        self.program, self.layout = program, Layout(program)
        self._compiled: dict[str, Class] = {}
        self._compiled_count = 0

    def class_at(self, address: int) -> "Class | None":
        """Takes any word. A class is what leads to a record that leads back to it."""
        layout = self.layout
        try:
            cache = layout.field(address, "class.cache")
            record = self.program.word(cache - layout["record.before_cache"])
            owner = layout.field(record, "record.instance_class")
            is_class = address == owner or address == self.program.word(owner)
        except Unreadable:
            return None
        return Class(address, record, self) if is_class else None

    def compiled_classes(self) -> dict[str, "Class"]:
        layout, table = self.layout, self.layout["registry.&table"]
        count = layout.field(table, "table.length")
        if count != self._compiled_count:
            array = layout.field(table, "table.cells")
            cells = items(
                layout.field(array, "slice.start"), layout.field(array, "slice.length"), WORD
            )
            entries = (self.program.word(cell) & ~layout["table.tag"] for cell in cells)
            found = (
                self.class_at(layout.field(at, "registry.entry_class")) for at in entries if at
            )
            self._compiled, self._compiled_count = {cls.name: cls for cls in found if cls}, count
        return self._compiled

    def find_class(self, name: str) -> "Class | None":
        """Classes made at run time are found through their superclasses."""
        compiled = self.compiled_classes()
        if name in compiled:
            return compiled[name]
        waiting, seen = list(compiled.values()), set(compiled.values())
        while waiting:
            for cls in waiting.pop().subclasses():
                if cls in seen or cls.is_meta:
                    continue
                if cls.name == name and not cls.is_hidden:
                    return cls
                seen.add(cls)
                waiting.append(cls)
        return None

    def class_named(self, name: str) -> "Class":
        if cls := self.find_class(name):
            return cls
        raise Error(f"there is no class named {name}")

    def selector_name(self, selector: int) -> str | None:
        """Takes any word. Undoes `scramble` in src/model/selector.rs."""
        marks, low = self.layout["selector.marks"], (1 << 32) - 1
        try:
            key = self.program.word(selector)
            record = (key & ~low | key * self.layout["selector.inverse"] & low) ^ marks
            if key & marks != marks or self.program.word(record) != key:
                return None
            return self.program.text_at(record + self.layout["selector.text"])
        except Unreadable:
            return None


@dataclass(frozen=True)
class Class:
    address: int
    record: int
    runtime: Runtime = field(compare=False)

    @property
    def _layout(self) -> Layout:
        return self.runtime.layout

    def _text(self, address: int, fact: str) -> str:
        return self.runtime.program.text_at(address + self._layout[fact])

    def _state(self, part: str) -> int:
        return self.record + self._layout["record.state"] + self._layout[f"record.{part}"]

    def _has_flag(self, flag: str) -> bool:
        return bool(self._layout.field(self.address, "class.flags") & self._layout[f"flags.{flag}"])

    def _class_in(self, address: int) -> "Class | None":
        return self.runtime.class_at(self.runtime.program.word(address))

    @property
    def name(self) -> str:
        return self._text(self.address, "class.name")

    @property
    def is_meta(self) -> bool:
        return self._has_flag("meta")

    @property
    def is_hidden(self) -> bool:
        return self._has_flag("hidden")

    @property
    def metaclass(self) -> "Class":
        if metaclass := self._class_in(self.address):
            return metaclass
        raise Error(f"the class at {self.address:#x} is damaged")

    @property
    def superclass(self) -> "Class | None":
        return self._class_in(self.address + self._layout["class.superclass"])

    @property
    def visible(self) -> "Class":
        """The class that `object_getClass` gives for an instance."""
        return next((cls for cls in self.ancestry() if not cls.is_hidden), self)

    def ancestry(self) -> Iterator["Class"]:
        """From this class to its root, or to where damaged memory closes a circle."""
        cls: Class | None = self
        seen = set()
        while cls and cls not in seen:
            yield cls
            seen.add(cls)
            cls = cls.superclass

    def is_kind_of(self, *names: str) -> bool:
        return any(cls.name in names for cls in self.ancestry())

    def subclasses(self) -> Iterator["Class"]:
        cls, seen = self._class_in(self._state("first_subclass")), set()
        while cls and cls not in seen:
            yield cls
            seen.add(cls)
            cls = self._class_in(cls._state("next_sibling"))

    def ivars(self) -> list[Ivar]:
        program, layout = self.runtime.program, self._layout
        return [
            Ivar(
                self._text(at, "ivar.name"),
                self._text(at, "ivar.types"),
                program.integer(layout.field(at, "ivar.offset"), 4, signed=True),
            )
            for ivars in layout.lists(self._state("ivars"))
            for at in ivars
        ]

    def properties(self) -> dict[str, str]:
        """The attributes of each, by its name."""
        return {
            self._text(at, "property.name"): self._text(at, "property.attributes")
            for properties in self._layout.lists(self._state("properties"))
            for at in properties
        }

    def protocols(self) -> list[str]:
        entries = self._layout.vector(self._state("protocols"), WORD)
        return [self._text(self.runtime.program.word(at), "protocol.name") for at in entries]

    def _method_records(self) -> Iterator[tuple[str, int]]:
        """Names and addresses, in the order that the runtime searches."""
        layout = self._layout
        for methods in reversed(layout.lists(self._state("methods") + layout["method.lists"])):
            for at in methods:
                yield self.runtime.selector_name(layout.field(at, "method.name")) or "?", at

    def _method_at(self, name: str, at: int) -> Method:
        selector, imp = self._layout.field(at, "method.name"), self._layout.field(at, "method.imp")
        return Method(name, selector, self._text(at, "method.types"), imp)

    def methods(self) -> list[Method]:
        """The class's own, without those that a category has overridden."""
        in_force = dict(reversed(list(self._method_records())))
        return [self._method_at(name, at) for name, at in sorted(in_force.items())]

    def find_method(self, name: str) -> Method | None:
        """The one that an instance has now, which may be inherited."""
        records = (record for cls in self.ancestry() for record in cls._method_records())
        return next((self._method_at(name, at) for found, at in records if found == name), None)
