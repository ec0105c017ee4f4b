"""Runs one job and judges the result."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import textwrap
import time
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from .build import Builder, BuildError
from .directives import Settings
from .matrix import Job
from .toolchain import ROOT, Toolchain, Unavailable

SKIP_STATUS = 77
DEFAULT_TIMEOUT = "60"
SLOWDOWN = 4
MOST_LINES_SHOWN = 40
EMULATOR_NOISE = re.compile(r"^qemu: uncaught target signal.*\n", re.MULTILINE)


class Outcome(Enum):
    PASS = "passed"
    FAIL = "failed"
    SKIP = "skipped"


@dataclass(frozen=True)
class Result:
    name: str
    outcome: Outcome
    detail: str
    seconds: float

    def __str__(self) -> str:
        first, *rest = self.detail.splitlines() or [f"{self.seconds:.2f} s"]
        more = textwrap.indent("".join(f"\n{line}" for line in rest[:MOST_LINES_SHOWN]), "    ")
        return f"{self.outcome.name} {self.name}: {first}{more}"


def script_environment(toolchain: Toolchain) -> dict[str, str]:
    return {
        "ROOT": str(ROOT),
        "BUILD": str(toolchain.build),
        "PREFIX": str(toolchain.prefix),
        "PKG_CONFIG_PATH": toolchain.pkg_config_path,
        "ARCH": toolchain.arch,
        "CROSS": toolchain.cross,
        "CLANG": " ".join(toolchain.driver("new-clang")),
        "EMULATOR": " ".join(toolchain.emulator),
        "FOUNDATION": str(toolchain.foundation or ""),
    }


def prepare(job: Job, settings: Settings, builder: Builder, folder: Path) -> list[str]:
    """Builds what the job needs, and returns the command that runs it."""
    toolchain = builder.toolchain
    variables = settings.words("env")
    wrapper: tuple[str, ...] = ()
    if job.test.is_script:
        variables += [f"{name}={value}" for name, value in script_environment(toolchain).items()]
        command = ["bash", str(job.test.source)]
    elif toolchain.emulated:
        # The emulator's own dynamic loader must not see what is meant for the program's.
        for_loader = [each for each in variables if each.startswith("LD_")]
        variables = [each for each in variables if each not in for_loader]
        # With GLib's own allocator, qemu can hang in the child of a threaded program.
        variables.append("G_SLICE=always-malloc")
        command = [*toolchain.emulator, *settings.words("emulator-flags")]
        command += [word for each in for_loader for word in ("-E", each)]
        command.append(str(builder.build(job, settings, folder)))
    else:
        launcher = toolchain.checker.launcher if toolchain.checker else []
        wrapper = toolchain.checker.wrapper if toolchain.checker else ()
        command = [*launcher, str(builder.build(job, settings, folder))]
    return [*wrapper, "env", *variables, *command, *filter(None, [job.test.case])]


def run(command: list[str], folder: Path, timeout: int) -> tuple[int | None, str, str]:
    """Returns the exit status, or None after a timeout, and both outputs."""
    stdout, stderr = folder / "test.stdout", folder / "test.stderr"
    with stdout.open("wb") as out, stderr.open("wb") as err:
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
    try:
        status = process.wait(timeout)
    except subprocess.TimeoutExpired:
        status = None
    # This also ends any children that the test left behind.
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    errors = EMULATOR_NOISE.sub("", stderr.read_text(errors="replace"))
    return status, stdout.read_text(errors="replace"), errors


def describe(status: int) -> str:
    return f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"


def fault_in(settings: Settings, status: int | None, stdout: str, stderr: str) -> str | None:
    if status is None:
        return "timed out"
    wanted = settings.last("exit", "0")
    wanted_status = -signal.SIGABRT if wanted == "abort" else int(wanted)
    if status != wanted_status:
        return f"ended with {describe(status)}, not {describe(wanted_status)}"
    for stream, output in (("stdout", stdout), ("stderr", stderr)):
        for text in settings.values(stream):
            if text not in output:
                return f"{stream} lacks {text!r}"
    return "stderr is not empty" if stderr and not settings.values("stderr") else None


def judge(job: Job, builder: Builder, folder: Path) -> tuple[Outcome, str]:
    toolchain = builder.toolchain
    settings = job.settings.expanded(
        prefix=toolchain.prefix, dir=folder, source_dir=job.test.source.parent
    )
    if reasons := settings.values("skip"):
        return Outcome.SKIP, reasons[0]
    try:
        command = prepare(job, settings, builder, folder)
    except Unavailable as error:
        return Outcome.SKIP, str(error)
    except BuildError as error:
        return Outcome.FAIL, f"does not build\n{error}"
    timeout = int(settings.last("timeout", DEFAULT_TIMEOUT))
    if toolchain.emulated or toolchain.checker:
        timeout *= SLOWDOWN
    status, stdout, stderr = run(command, folder, timeout)
    if status == SKIP_STATUS and (reason := (stdout + stderr).strip()):
        return Outcome.SKIP, reason
    if fault := fault_in(settings, status, stdout, stderr):
        again = f"(cd {shlex.quote(str(folder))} && {shlex.join(command)})"
        return Outcome.FAIL, f"{fault}\n{again}\n{stderr}{stdout}"
    return Outcome.PASS, ""


def execute(job: Job, builder: Builder) -> Result:
    """Runs `job` in a folder of its own, which is kept only if it fails."""
    started = time.monotonic()
    folder = builder.toolchain.build / "tests" / re.sub(r"[^\w.]+", "-", job.name).strip("-")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    outcome, detail = judge(job, builder, folder)
    if outcome != Outcome.FAIL:
        shutil.rmtree(folder)
    return Result(job.name, outcome, detail, time.monotonic() - started)
