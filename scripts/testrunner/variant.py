"""One way to compile a source, and the tags that conditions test."""

from dataclasses import dataclass

from .checkers import CHECKERS
from .toolchain import COMPILERS

# The family of each -fobjc-runtime, by how its name starts.
FAMILIES = {
    "gnustep-2": "gnustep-2",
    "gnustep-1": "gnustep-1",
    "gcc": "gcc-abi",
    "objfw": "objfw",
    "macosx": "apple",
    "ios": "apple",
    "watchos": "apple",
}
KNOWN_TAGS = {
    *COMPILERS,
    *CHECKERS,
    *FAMILIES.values(),
    *"clang gnustep-2.0 gnustep-2.2 macosx ios blocks non-fragile arc O0 O2".split(),
    *"x86_64 aarch64 native emulated libc++ checked diagnosed".split(),
}


def family_of(abi: str) -> str:
    return next((family for start, family in FAMILIES.items() if abi.startswith(start)), "")


@dataclass(frozen=True)
class Variant:
    compiler: str
    abi: str  # Empty for C and C++.
    arc: bool
    optimisation: str

    @property
    def non_fragile(self) -> bool:
        return self.abi not in ("", "gcc")

    @property
    def tags(self) -> set[str]:
        tags = {self.compiler, self.optimisation, family_of(self.abi)}
        if self.compiler != "gcc":
            tags |= {"clang", "blocks"}
        if self.non_fragile:
            tags |= {"non-fragile", self.abi, self.abi.partition("-")[0]}
        return tags | ({"arc"} if self.arc else set())

    def __str__(self) -> str:
        words = [self.compiler, self.abi and f"abi={self.abi}", "arc" * self.arc, self.optimisation]
        return " ".join(filter(None, words))
