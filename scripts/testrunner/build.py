"""Compiles and links a test's program, libraries and plug-ins."""

import hashlib
import re
import shlex
import subprocess
import threading
from dataclasses import dataclass, replace
from pathlib import Path

from .directives import LANGUAGES, Settings
from .matrix import Job
from .toolchain import ROOT, Toolchain, Unavailable
from .variant import Variant

COMMON_FLAGS = ["-Wall", "-Wextra", "-Werror", "-fexceptions", "-pthread"]
# gcc overlooks the use of a synthesized setter's argument, and those by @throw and @synchronized.
GCC_FALSE_WARNINGS = [
    "-Wno-unused-parameter",
    "-Wno-unused-but-set-parameter",
    "-Wno-unused-but-set-variable",
]


class BuildError(Exception):
    pass


@dataclass(frozen=True)
class Unit:
    source: Path
    language: str
    variant: Variant
    flags: list[str]


def run_tool(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise BuildError(f"{shlex.join(command)}\n{done.stdout}{done.stderr}")


def unit_of(job: Job, settings: Settings, file: str, *words: str) -> Unit:
    """The unit that a directive's `FILE [OPTION ...]` describes."""
    source = job.test.source if file == "self" else job.test.source.parent / file
    options = dict(word.split("=", 1) for word in words if not word.startswith("-"))
    compiler = options.get("compiler", job.variant.compiler)
    if compiler == "gcc" and "compiler" not in options and options.get("abi", "gcc") != "gcc":
        compiler = "new-clang"
    abi = "gcc" if compiler == "gcc" else options.get("abi", job.variant.abi or "gnustep-2.0")
    arc = options["arc"] == "on" if "arc" in options else job.variant.arc
    variant = replace(job.variant, compiler=compiler, abi=abi, arc=arc and abi != "gcc")
    inherits_flags = (compiler == "gcc") == (job.variant.compiler == "gcc")
    flags = settings.words("flags") if inherits_flags else []
    flags += [word for word in words if word.startswith("-")]
    language = options.get("language") or LANGUAGES.get(source.suffix, "assembler-with-cpp")
    return Unit(source, language, variant, flags)


def is_up_to_date(output: Path, dependencies: Path) -> bool:
    try:
        built = output.stat().st_mtime_ns
        _, *inputs = shlex.split(re.sub(r"\\\n", " ", dependencies.read_text()))
        return all(Path(each).stat().st_mtime_ns < built for each in inputs)
    except FileNotFoundError:
        return False


class Builder:
    def __init__(self, toolchain: Toolchain) -> None:
        self.toolchain = toolchain
        self._objects = toolchain.build / "test-objects"
        self._objects.mkdir(exist_ok=True)
        self._object_locks: dict[str, threading.Lock] = {}

    def build(self, job: Job, settings: Settings, folder: Path) -> Path:
        """Builds every image of `job` in `folder`, and returns the program."""
        linked: list[str] = []
        headers: list[str] = []
        if "foundation" in settings.words("link"):
            headers, linked = self.toolchain.foundation_flags()
        for kind in ("library", "plugin"):
            images: dict[str, list[Unit]] = {}
            for name, *unit in map(shlex.split, settings.values(kind)):
                images.setdefault(name, []).append(unit_of(job, settings, *unit, *headers, "-fPIC"))
            for name, units in images.items():
                image = folder / f"{name}.so"
                flags = ["-shared", *linked, *settings.words("library-flags")]
                self._link(job, units, image, [*flags, *self._runtime_flags(job, settings)])
                if kind == "library":
                    linked.append(f"-Wl,--push-state,--no-as-needed,{image},--pop-state")

        units = [
            unit_of(job, settings, *shlex.split(unit), *headers)
            for unit in ["self", *settings.values("unit")]
        ]
        flags = [*linked, *settings.words("link-flags")]
        if settings.values("plugin"):
            flags.append("-rdynamic")
        if "no-runtime" not in settings.words("link"):
            flags += self._runtime_flags(job, settings)
        program = folder / "program"
        self._link(job, units, program, flags)
        return program

    def _checker_flags(self, compiler: str) -> list[str]:
        checker = self.toolchain.checker
        return checker.flags if checker and compiler == "new-clang" else []

    def _runtime_flags(self, job: Job, settings: Settings) -> list[str]:
        words = settings.words("link")
        name = "objc-nsobject" if "nsobject" in words else "objc"
        static = ["--static"] if "static" in words else []
        if "plain" in words:
            lib = self.toolchain.prefix / "lib"
            flags = [f"-L{lib}", f"-Wl,-rpath,{lib}", f"-l{name}", "-lobjc"]
        else:
            inline = ["libobjc-inline"] if job.is_inline else []
            flags = self.toolchain.link_flags(*static, f"lib{name}", *inline)
        return ["-static", *flags] if static else flags

    def _link(self, job: Job, units: list[Unit], output: Path, flags: list[str]) -> None:
        objects = [str(self._compile(unit)) for unit in units]
        language = "c++" if any(unit.language.endswith("++") for unit in units) else "c"
        compiler = units[0].variant.compiler
        asked = [word for word in job.settings.words("link") if word in ("bfd", "gold", "lld")]
        linker = asked[-1] if asked else job.usual_linker
        if self.toolchain.has_linker(compiler, linker):
            flags = [f"-fuse-ld={linker}", *flags]
        elif asked:
            raise Unavailable(f"{compiler} cannot link with {linker} here")
        if "-stdlib=libc++" in flags:
            flags = [*self.toolchain.libcxx_link_flags, *flags]
        driver = [*self.toolchain.driver(compiler, language), *self._checker_flags(compiler)]
        run_tool([*driver, "-o", str(output), *objects, *flags, "-pthread", "-ldl", "-lm"])

    def _compile(self, unit: Unit) -> Path:
        command = self._compile_command(unit)
        key = hashlib.sha256(shlex.join(command).encode()).hexdigest()[:16]
        output = self._objects / f"{unit.source.stem}-{key}.o"
        dependencies = output.with_suffix(".d")
        with self._object_locks.setdefault(key, threading.Lock()):
            if not is_up_to_date(output, dependencies):
                run_tool([*command, "-MMD", "-MF", str(dependencies), "-o", str(output)])
        return output

    def _compile_command(self, unit: Unit) -> list[str]:
        variant = unit.variant
        command = self.toolchain.driver(variant.compiler, unit.language)
        command += [f"-{variant.optimisation}", *COMMON_FLAGS]
        command += [f"-I{self.toolchain.prefix}/include", f"-I{ROOT}/clang-fixtures/support"]
        is_clang = variant.compiler != "gcc"
        if is_clang:
            command += ["-fblocks", *self._checker_flags(variant.compiler)]
        if unit.language.startswith("objective"):
            command.append("-fobjc-exceptions")
            if is_clang:
                command.append(f"-fobjc-runtime={variant.abi}")
            else:
                command += GCC_FALSE_WARNINGS
            if variant.arc:
                command.append("-fobjc-arc")
        if unit.language in LANGUAGES.values():
            command.append("-std=gnu++17" if unit.language.endswith("++") else "-std=gnu11")
        return [*command, *unit.flags, "-x", unit.language, "-c", str(unit.source)]
