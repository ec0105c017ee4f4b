"""Fetches GCC's Objective-C test suite from Debian, and lists the tests in it that are run."""

import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# GCC's driver gives these to each Objective-C++ test that names no options of its own.
STRICT_CXX = ("-ansi", "-pedantic-errors", "-Wno-long-long")
RUN = re.compile(r"\{ dg-(?:lto-)?do +run\b(?! \{ target \*-\*-darwin)")
NOT_FOR_US = re.compile(
    r'dg-skip-if "[^"]*" \{ \*-\*-\* \} \{ "-fgnu-runtime" \}|dg-require-effective-target ilp32'
)


@dataclass(frozen=True)
class Test:
    name: str
    sources: tuple[Path, ...]
    flags: tuple[str, ...]


def fetch(cache: Path) -> Path:
    """The folder of the suite that belongs to the installed gcc."""
    version = subprocess.check_output(["gcc", "-dumpversion"], text=True).strip()
    suite = cache / f"gcc-{version}-testsuite"
    if suite.exists():
        return suite
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as temporary:
        work = Path(temporary)
        package = f"gcc-{version}-source"
        if subprocess.run(["apt-get", "download", package], cwd=work, check=False).returncode:
            sys.exit(f"Cannot download Debian's {package}; `apt-get update` may help.")
        subprocess.run(["dpkg-deb", "--extract", next(work.glob("*.deb")), work], check=True)
        archive = next(work.glob("usr/src/gcc-*/gcc-*.tar.*"))
        wanted = ["--strip-components=2", "--wildcards", "*/gcc/testsuite/obj*"]
        subprocess.run(["tar", "--extract", "--file", archive, *wanted], cwd=work, check=True)
        (work / "testsuite").rename(suite)
    return suite


def directive(name: str, text: str) -> list[str] | None:
    """The words of the directives of that name which apply to every target; None without one."""
    values = re.findall(rf'\{{ dg-{name} +"([^"]*)" *\}}', text)
    return [word for value in values for word in shlex.split(value)] if values else None


def described_by_directives(name: str, source: Path) -> Iterator[Test]:
    text = source.read_text(errors="replace")
    if not RUN.search(text) or NOT_FOR_US.search(text):
        return
    flags = directive("options", text)
    if flags is None:
        flags = list(STRICT_CXX) if source.suffix == ".mm" else []
    flags += directive("additional-options", text) or []
    others = [source.parent / other for other in directive("additional-sources", text) or []]
    # In this folder it is the driver that knows of a test's second file.
    if source.parent.name == "special":
        others.append(source.with_stem(source.stem + "a"))
    yield Test(name, (source, *others), tuple(flags))


def generate_encoding_tests(suite: Path, output: Path) -> list[Path]:
    """The suite has only the program that writes these."""
    folder = suite / "objc.dg/gnu-encoding"
    generator = output / "generator"
    if not (output / "complete").exists():
        output.mkdir(parents=True, exist_ok=True)
        subprocess.run(["gcc", "-w", *folder.glob("*.c"), "-o", generator], check=True)
        subprocess.run([generator, "-s", folder, "-d", output], check=True)
        (output / "complete").touch()
    return sorted(output.glob("*_main.m"))


def tests(suite: Path, work: Path) -> Iterator[Test]:
    for source in sorted(suite.glob("objc/execute/**/*.m")):
        flags = ("-w", "-fobjc-exceptions") if source.parent.name == "exceptions" else ("-w",)
        yield Test(str(source.relative_to(suite)), (source,), flags)
    for source in sorted([*suite.glob("objc.dg/**/*.m"), *suite.glob("obj-c++.dg/**/*.mm")]):
        yield from described_by_directives(str(source.relative_to(suite)), source)
    for source in generate_encoding_tests(suite, work / "generated"):
        yield from described_by_directives(f"objc.dg/gnu-encoding/{source.name}", source)
