"""Finds the tests and reads their directives."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .toolchain import ROOT
from .variant import KNOWN_TAGS

TEST_FOLDERS = ("c-tests", "clang-fixtures")
LANGUAGES = {".c": "c", ".cc": "c++", ".m": "objective-c", ".mm": "objective-c++"}
START = re.compile(r"\s*(?://|#) test-[\w-]+[(:]")
DIRECTIVE = re.compile(r"\s*(?://|#) test-([\w-]+)(?:\((.*?)\))?: *(\S.*?)\s*")
UNIT = r"\S+( +(-\S+|compiler=(gcc|old-clang|new-clang)|abi=\S+|arc=(on|off)|language=\S+))*"
# Each directive, with the pattern of its value.
VALUES = {
    "needs": ".*",
    "skip": ".*",
    "arc": "off|on|both",
    "matrix": "few|all",
    "flags": ".*",
    "link-flags": ".*",
    "library-flags": ".*",
    "link": r"((nsobject|foundation|static|plain|no-runtime|bfd|gold|lld)( +|$))+",
    "unit": UNIT,
    "library": rf"\S+ +{UNIT}",
    "plugin": rf"\S+ +{UNIT}",
    "env": r"\w+=.*",
    "emulator-flags": ".*",
    "exit": r"\d+|abort",
    "stderr": ".*",
    "stdout": ".*",
    "timeout": r"\d+",
    "case": r"[\w.+-]+",
}


class DirectiveError(Exception):
    pass


def holds(condition: str, tags: set[str]) -> bool:
    return all(
        any((choice.lstrip("!") in tags) != choice.startswith("!") for choice in term.split("|"))
        for term in condition.split()
    )


@dataclass(frozen=True)
class Directive:
    name: str
    condition: str
    value: str


@dataclass(frozen=True)
class Settings:
    """The directives that apply to one variant."""

    directives: list[Directive]

    def values(self, name: str) -> list[str]:
        return [directive.value for directive in self.directives if directive.name == name]

    def last(self, name: str, default: str) -> str:
        return [default, *self.values(name)][-1]

    def words(self, name: str) -> list[str]:
        return [word for value in self.values(name) for word in shlex.split(value)]

    def expanded(self, **paths: Path) -> "Settings":
        def expand(value: str) -> str:
            return re.sub(r"\{(\w+)\}", lambda found: str(paths.get(found[1], found[0])), value)

        return Settings([Directive(d.name, d.condition, expand(d.value)) for d in self.directives])


@dataclass(frozen=True)
class Test:
    source: Path
    case: str
    directives: list[Directive]

    @property
    def name(self) -> str:
        return str(self.source.relative_to(ROOT)) + (f":{self.case}" if self.case else "")

    @property
    def is_script(self) -> bool:
        return self.source.suffix == ".sh"

    def settings(self, tags: set[str]) -> Settings:
        return Settings([each for each in self.directives if holds(each.condition, tags)])


def parse_directive(line: str, place: str) -> Directive:
    found = DIRECTIVE.fullmatch(line)
    if not found or found[1] not in VALUES or not re.fullmatch(VALUES[found[1]], found[3]):
        raise DirectiveError(f"{place}: bad directive: {line.strip()}")
    directive = Directive(found[1], found[2] or "", found[3])
    conditions = f"{directive.condition} {directive.value if directive.name == 'needs' else ''}"
    if unknown := set(re.findall(r"[^\s|!]+", conditions)) - KNOWN_TAGS:
        raise DirectiveError(f"{place}: unknown tag: {', '.join(sorted(unknown))}")
    return directive


def read_tests(source: Path) -> list[Test]:
    common = Test(source, "", [])
    cases: list[Test] = []
    for number, line in enumerate(source.read_text(errors="replace").splitlines(), 1):
        if not START.match(line):
            continue
        directive = parse_directive(line, f"{source}:{number}")
        if directive.name == "case":
            cases.append(Test(source, directive.value, list(common.directives)))
        else:
            (cases[-1] if cases else common).directives.append(directive)
    return cases or [common]


def find_tests() -> Iterator[Test]:
    for folder in TEST_FOLDERS:
        for source in sorted((ROOT / folder).rglob("*")):
            is_part = {"parts", "support"} & set(source.relative_to(ROOT).parts)
            if source.suffix in (*LANGUAGES, ".sh") and not is_part:
                yield from read_tests(source)
