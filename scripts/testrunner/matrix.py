"""Chooses the variants under which each test runs."""

import os
import zlib
from dataclasses import dataclass, replace
from itertools import product

from .directives import LANGUAGES, Directive, Settings, Test, holds
from .toolchain import Toolchain
from .variant import Variant, family_of

OBJC_COMPILERS = [
    ("new-clang", "gnustep-2.2"),
    ("old-clang", "gnustep-2.0"),
    *product(("new-clang", "old-clang"), ("macosx-10.15", "ios-13", "gnustep-1.9", "objfw", "gcc")),
    ("gcc", "gcc"),
]
C_COMPILERS = [("new-clang", ""), ("gcc", "")]
PLAIN = Variant("new-clang", "", False, "O2")
# clang sends messages in the same way under these ABIs. They differ in metadata, which is the same
# on every CPU, so under an emulator they take turns.
LOOKUP_FAMILIES = ("gnustep-1", "objfw", "gcc-abi")
LINKERS = ("lld", "bfd", "lld", "gold")
INLINE_TOPICS = (
    "blocks",
    "cpu",
    "diagnostics",
    "dispatch",
    "exceptions",
    "foundation",
    "memory",
    "nsobject",
)


@dataclass(frozen=True)
class Job:
    test: Test
    variant: Variant
    settings: Settings
    is_inline: bool = False

    @property
    def name(self) -> str:
        if self.test.is_script:
            return self.test.name
        return f"{self.test.name} [{self.variant}{' inline' * self.is_inline}]"

    @property
    def usual_linker(self) -> str:
        return LINKERS[turn(self.name) % len(LINKERS)]


def turn(text: str) -> int:
    """A number that differs between tests but not between runs."""
    return zlib.crc32(text.encode())


def every_job(test: Test, toolchain: Toolchain) -> list[Job]:
    machine = {toolchain.arch, "emulated" if toolchain.emulated else "native"}
    if toolchain.checker:
        machine |= {"checked", toolchain.checker.name}
    if os.environ.get("OBJC_DIAGNOSTICS"):
        machine.add("diagnosed")
    if test.is_script:
        variants = [PLAIN]
    else:
        is_objc = LANGUAGES[test.source.suffix].startswith("objective")
        compilers = OBJC_COMPILERS if is_objc else C_COMPILERS
        variants = [
            Variant(compiler, abi, arc, level)
            for (compiler, abi), arc, level in product(compilers, (False, True), ("O0", "O2"))
        ]
    jobs = []
    for variant in variants:
        tags = variant.tags | machine
        if variant.compiler == "new-clang" and toolchain.has_libcxx:
            tags.add("libc++")
        settings = test.settings(tags)
        arc = settings.last("arc", "on" if ".arc." in test.source.name else "off")
        arc_fits = arc != "off" and variant.non_fragile if variant.arc else arc != "on"
        if arc_fits and all(holds(needs, tags) for needs in settings.values("needs")):
            jobs.append(Job(test, variant, settings))
    return jobs


def group_of(variant: Variant, emulated: bool) -> str:
    """The covering matrix has a variant from each group."""
    if variant.compiler == "gcc":
        return "gcc"
    family = family_of(variant.abi)
    if emulated and family in LOOKUP_FAMILIES:
        return "lookup"
    return variant.abi if family == "gnustep-2" else family


def covering(jobs: list[Job], toolchain: Toolchain) -> list[Job]:
    """Takes from each group the variant least like those already taken."""
    chosen: list[Job] = []
    groups = {job.variant: group_of(job.variant, toolchain.emulated) for job in jobs}

    def overlap(job: Job) -> tuple[int, int, int, int]:
        mine, rest = job.variant, [other.variant for other in chosen]
        same_family = [each for each in rest if family_of(each.abi) == family_of(mine.abi)]

        def shared(others: list[Variant]) -> int:
            return sum(
                (each.arc == mine.arc) + (each.optimisation == mine.optimisation) for each in others
            )

        repeats = sum(each == mine for each in rest)
        in_group = [each for each in rest if groups[each] == groups[mine]]
        return repeats, shared(in_group), shared(same_family), turn(toolchain.arch + job.name)

    for group in dict.fromkeys(groups.values()):
        members = [job for job in jobs if groups[job.variant] == group]
        runnable = [job for job in members if not job.settings.values("skip")] or members
        # The main ABI gets a second, opposite variant, except where running is slow.
        count = 2 if group == "gnustep-2.2" and not toolchain.emulated else 1
        for _ in range(min(count, len(runnable))):
            chosen.append(min(runnable, key=overlap))
    return chosen


def checkable(jobs: list[Job], full: bool) -> list[Job]:
    """A checker must replace `malloc`, and only the newest clang has the sanitizers installed."""
    jobs = [
        job
        for job in jobs
        if not job.test.is_script
        and job.variant.compiler == "new-clang"
        and "static" not in job.settings.words("link")
    ]
    runnable = [job for job in jobs if not job.settings.values("skip")] or jobs
    return jobs if full else sorted(runnable, key=lambda job: turn(job.name))[:1]


def linked_inline(jobs: list[Job], full: bool) -> list[Job]:
    """The same objects again, linked with libobjc-inline."""
    jobs = [
        replace(job, is_inline=True)
        for job in jobs
        if job.test.source.parent.name in INLINE_TOPICS
        and not job.test.is_script
        and not job.settings.values("skip")
        and not {"plain", "no-runtime"} & set(job.settings.words("link"))
    ]
    return jobs if full else sorted(jobs, key=lambda job: turn(job.name))[:1]


def jobs_for(test: Test, toolchain: Toolchain, full: bool) -> list[Job]:
    jobs = chosen_jobs(test, toolchain, full)
    return jobs if toolchain.checker and not full else jobs + linked_inline(jobs, full)


def chosen_jobs(test: Test, toolchain: Toolchain, full: bool) -> list[Job]:
    jobs = every_job(test, toolchain)
    if toolchain.checker:
        return checkable(jobs, full)
    if not jobs:
        needs = " ".join(each.value for each in test.directives if each.name == "needs")
        skip = Directive("skip", "", f"nothing here for {toolchain.arch} meets its needs: {needs}")
        return [Job(test, PLAIN, Settings([skip]))]
    size = jobs[0].settings.last("matrix", "")
    if full or size == "all":
        return jobs
    first, *rest = covering(jobs, toolchain)
    if size == "few" and rest:
        rest = [rest[turn(toolchain.arch + test.name) % len(rest)]]
    return [first, *rest]
