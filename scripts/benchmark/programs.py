"""Builds the programs in benches/, each when a table first needs it."""

import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent.parent
BENCHES = SCRIPTS.parent / "benches"
COMMON = ["-O2", "-Wall", "-Wextra", "-Werror", "-pthread"]


@dataclass(frozen=True)
class Prefixes:
    ours: Path
    libobjc2: Path | None
    foundation: Path | None
    objfw: Path | None


class Programs:
    """No program records where libobjc is, so LD_LIBRARY_PATH alone chooses the runtime."""

    def __init__(self, prefixes: Prefixes, directory: Path) -> None:
        self.prefixes = prefixes
        self.directory = directory
        self.headers = f"-I{prefixes.ours}/include"
        self.runtime = [f"-L{prefixes.ours}/lib", "-lobjc"]
        inline = prefixes.ours / "lib/libobjc-rs/inline"
        self.inline = f"-Wl,{inline}.o,@{inline}.flags"
        directory.mkdir(parents=True, exist_ok=True)

    @cached_property
    def clang(self) -> str:
        if chosen := os.environ.get("CLANG"):
            return chosen
        return subprocess.check_output([SCRIPTS / "newest-clang.sh"], text=True).strip()

    def build(self, name: str, compiler: str, *arguments: str | Path) -> Path:
        output = self.directory / name
        subprocess.run([compiler, *COMMON, *arguments, "-o", output], cwd=BENCHES, check=True)
        return output

    def build_gnustep(self, name: str, *arguments: str | Path) -> Path:
        language = ["-fobjc-runtime=gnustep-2.2", "-fblocks", "-fexceptions", "-fobjc-exceptions"]
        return self.build(name, self.clang, *language, self.headers, *arguments)

    @cached_property
    def root_class(self) -> Path:
        return self.build_gnustep("root.o", "-c", "root.m")

    @cached_property
    def operation_parts(self) -> list[str | Path]:
        return [
            self.build_gnustep("ops.o", "-c", "ops.m"),
            self.build_gnustep("ops_arc.o", "-fobjc-arc", "-c", "ops_arc.m"),
            self.root_class,
            self.build("libfloor.so", self.clang, "-shared", "-fPIC", "floor.c"),
        ]

    @cached_property
    def operations(self) -> Path:
        return self.build("ops", self.clang, *self.operation_parts, *self.runtime)

    @cached_property
    def inline_operations(self) -> Path:
        parts = [*self.operation_parts, self.inline, *self.runtime]
        return self.build("ops-inline", self.clang, *parts)

    @cached_property
    def static_operations(self) -> Path:
        archive = self.prefixes.ours / "lib/libobjc.a"
        return self.build("ops-static", self.clang, *self.operation_parts, archive)

    @cached_property
    def gcc_lookup(self) -> Path:
        """Built as a distribution would: by gcc, against GCC's headers and library."""
        return self.build("lookup-gcc", "gcc", "-std=gnu11", "lookup.m", "-lobjc")

    def build_objfw_lookup(self, name: str, *library: str) -> Path:
        return self.build(
            name, self.clang, "-fobjc-runtime=objfw", self.headers, "lookup.m", *library
        )

    @cached_property
    def objfw_lookup_on_ours(self) -> Path:
        return self.build_objfw_lookup("lookup-objfw-ours", *self.runtime)

    @cached_property
    def inline_objfw_lookup(self) -> Path:
        return self.build_objfw_lookup("lookup-objfw-inline", self.inline, *self.runtime)

    @cached_property
    def objfw_lookup_on_objfw(self) -> Path:
        return self.build_objfw_lookup("lookup-objfw", f"-L{self.prefixes.objfw}/lib", "-lobjfwrt")

    def build_on_root_class(self, name: str, *flags: str) -> Path:
        return self.build_gnustep(name, *flags, f"{name}.m", self.root_class, *self.runtime)

    def workload_and_inline(self, name: str, *flags: str) -> tuple[Path, Path]:
        """One program linked in both ways."""
        parts: list[str | Path] = [*flags, f"{name}.m", self.root_class, *self.runtime]
        plain = self.build_gnustep(name, *parts)
        return plain, self.build_gnustep(f"{name}-inline", self.inline, *parts)

    @cached_property
    def scaling(self) -> Path:
        return self.build_on_root_class("scaling")

    @cached_property
    def evenness(self) -> Path:
        return self.build_gnustep("evenness", "evenness.m", *self.runtime, "-ldl")

    @cached_property
    def contention(self) -> Path:
        return self.build_on_root_class("contention")

    @cached_property
    def arc_workload(self) -> Path:
        return self.build_on_root_class("arc_workload", "-fobjc-arc")

    @cached_property
    def graph_workload(self) -> Path:
        return self.build_on_root_class("graph_workload", "-fobjc-arc")

    @cached_property
    def footprint(self) -> Path:
        return self.build_on_root_class("footprint")

    def build_on_foundation(self, name: str) -> Path:
        prefix = self.prefixes.foundation
        headers = [f"-isystem{prefix}/include", f"-isystem{prefix}/include/GNUstep", "-DGNUSTEP"]
        library = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lgnustep-base"]
        return self.build_gnustep(
            name, "-fobjc-arc", *headers, f"{name}.m", *library, *self.runtime
        )

    @cached_property
    def foundation_workload(self) -> Path:
        return self.build_on_foundation("foundation_workload")

    @cached_property
    def foundation_start(self) -> Path:
        return self.build_on_foundation("foundation_start")
