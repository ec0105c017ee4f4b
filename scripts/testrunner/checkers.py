"""The sanitizers and valgrind, set so that any report fails a test.

Most tests leave objects behind, so leaks are left to clang-fixtures/checkers/reports.sh.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Checker:
    name: str
    flags: list[str]
    launcher: list[str]
    # Runs before a test's variables are set: it could not load an instrumented LD_PRELOAD library.
    wrapper: tuple[str, ...] = ()


def sanitizer(name: str, kind: str, options: str) -> Checker:
    settings = f"{name.upper()}_OPTIONS=allocator_may_return_null=1:{options}"
    # Some sanitizers cannot cope with every layout that the kernel may choose.
    wrapper = ("setarch", "--addr-no-randomize")
    return Checker(name, ["-g", f"-fsanitize={kind}"], [settings], wrapper)


# Without fair scheduling, a thread that spins keeps valgrind's one lock.
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=99", "--fair-sched=yes"]

CHECKERS = {
    checker.name: checker
    for checker in (
        sanitizer("asan", "address", "detect_leaks=0"),
        sanitizer("tsan", "thread", "halt_on_error=1:atexit_sleep_ms=0"),
        Checker("valgrind", ["-gdwarf-4"], VALGRIND),
    )
}
