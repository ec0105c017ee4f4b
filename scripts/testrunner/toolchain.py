"""The compilers, linkers and emulator that this machine has for one CPU."""

import os
import platform
import shlex
import shutil
import subprocess
from pathlib import Path

from .checkers import CHECKERS

ROOT = Path(__file__).resolve().parents[2]
COMPILERS = ("new-clang", "old-clang", "gcc")
OLD_CLANG = "clang-14"
GCC_FRONT_ENDS = {
    "c": "cc1",
    "c++": "cc1plus",
    "objective-c": "cc1obj",
    "objective-c++": "cc1objplus",
}


class Unavailable(Exception):
    """A tool that a test needs is not installed."""


def output_of(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.strip()


class Toolchain:
    def __init__(self, arch: str, build: Path, checker: str | None = None) -> None:
        self.checker = CHECKERS[checker] if checker else None
        self.arch = arch
        self.build = build
        self.prefix = build / "prefix"
        self.emulated = arch != platform.machine()
        triple = f"{arch}-linux-gnu"
        self.cross = f"{triple}-" if self.emulated else ""
        self.emulator = [f"qemu-{arch}", "-L", f"/usr/{triple}"] if self.emulated else []
        self.pkg_config_path = str(self.prefix / "lib/pkgconfig")
        self._clang_target = [f"--target={triple}"] if self.emulated else []
        self._programs = {
            "new-clang": output_of(str(ROOT / "scripts/newest-clang.sh")) or "clang",
            "old-clang": OLD_CLANG,
            "gcc": f"{self.cross}gcc",
        }
        self._installed = {name for name in COMPILERS if shutil.which(self._programs[name])}
        self._gcc_languages = {
            language for language, program in GCC_FRONT_ENDS.items() if self._finds("gcc", program)
        }
        self._has_lld = {name for name in COMPILERS if self._finds(name, "ld.lld")} - {"gcc"}
        self._cross_libcxx = Path(output_of(str(ROOT / "scripts/cache-dir.sh")), f"libcxx-{arch}")
        self.has_libcxx = self._finds_libcxx()
        # Nothing here builds a Foundation for another CPU.
        foundation = "" if self.emulated else os.environ.get("FOUNDATION")
        self.foundation = Path(foundation).resolve() if foundation else None
        self._package_flags: dict[tuple[str, ...], list[str]] = {}

    def _finds(self, compiler: str, program: str) -> bool:
        if compiler not in self._installed:
            return False
        return output_of(self._programs[compiler], f"-print-prog-name={program}").startswith("/")

    def _finds_libcxx(self) -> bool:
        if "new-clang" not in self._installed or self.emulated and not self._cross_libcxx.is_dir():
            return False
        probe = ["-stdlib=libc++", "-E", "-include", "version", "-x", "c++", os.devnull]
        done = subprocess.run([*self.driver("new-clang", "c++"), *probe], capture_output=True)
        return done.returncode == 0

    @property
    def libcxx_link_flags(self) -> list[str]:
        """An RPATH, unlike a RUNPATH, also finds the libraries that libc++ needs."""
        folder = self._cross_libcxx
        return [f"-L{folder}", f"-Wl,--disable-new-dtags,-rpath,{folder}"] if self.emulated else []

    def driver(self, compiler: str, language: str = "c") -> list[str]:
        """The command that compiles `language`, and that links with its library."""
        program = self._programs[compiler]
        if compiler not in self._installed:
            raise Unavailable(f"{program} is not installed")
        is_cxx = language.endswith("++")
        if compiler != "gcc":
            return [program, *(["--driver-mode=g++"] if is_cxx else []), *self._clang_target]
        if language in GCC_FRONT_ENDS and language not in self._gcc_languages:
            raise Unavailable(f"{program} has no {language} front end")
        return [f"{self.cross}g++" if is_cxx else program]

    def has_linker(self, compiler: str, linker: str) -> bool:
        if linker == "lld":
            return compiler in self._has_lld
        return shutil.which(f"{self.cross}ld.{linker}") is not None

    def foundation_flags(self) -> tuple[list[str], list[str]]:
        """The flags that compile, and those that link, with the Foundation in FOUNDATION."""
        if not self.foundation:
            raise Unavailable("FOUNDATION is not set; see `make foundation`")
        include, lib = self.foundation / "include", self.foundation / "lib"
        return (
            ["-DGNUSTEP", f"-isystem{include}", f"-isystem{include}/GNUstep"],
            [f"-Wl,-rpath,{lib}", str(lib / "libgnustep-base.so")],
        )

    def link_flags(self, *query: str) -> list[str]:
        """What pkg-config answers to `--libs QUERY` for the staged prefix."""
        if query not in self._package_flags:
            env = os.environ | {"PKG_CONFIG_PATH": self.pkg_config_path}
            answer = subprocess.check_output(["pkg-config", "--libs", *query], env=env, text=True)
            self._package_flags[query] = shlex.split(answer)
        return self._package_flags[query]
