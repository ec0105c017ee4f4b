"""Makes `step` enter the method that a send reaches.

gdb does the stepping, and passes over the runtime as it does over any code without source. For the
length of a step there are hidden breakpoints on the functions that send. Each works out the
method and puts another there, which ends the step.

gdb collects the breakpoints of a stop before it asks any of them, so one may add or disable others.
They are deleted only when the step is over.
"""

import inspect
import re
from collections.abc import Callable
from functools import lru_cache

import gdb

from .. import sends
from ..classes import Runtime
from ..commands import STEP_HELP
from . import images
from .program import loaded_runtime, runtime


@lru_cache(maxsize=1)
def _senders(runtime: Runtime) -> dict[int, sends.Sender]:
    named = [(runtime.program.symbol(name), name) for name in sends.SENDERS]
    named += images.symbols_starting(f"{sends.INLINE_PREFIX}objc_")
    return {at: sender for at, name in named if at and (sender := sends.sender_named(name))}


class Trap(gdb.Breakpoint):
    def __init__(self, address: int, on_hit: Callable[[], bool]) -> None:
        super().__init__(f"*{address:#x}", internal=True)
        self.silent, self.thread, self._on_hit = True, gdb.selected_thread().global_num, on_hit

    def stop(self) -> bool:
        return self._on_hit()


class Step:
    def __init__(self, runtime: Runtime, is_at_prompt: bool) -> None:
        # gdb would announce a breakpoint, which a front end needs to hear but a person does not.
        self._is_quiet = is_at_prompt
        self._runtime, self._traps = runtime, list[Trap]()
        self._frame = _physical(gdb.newest_frame())
        self.must_show_frame = False
        self._entries = {at: self._trap(at, self._on_send) for at in _senders(runtime)}
        caller = self._frame.older()
        while caller and caller.type() == gdb.TAILCALL_FRAME:
            caller = caller.older()
        self._returns_to = caller.pc() if caller else None
        if caller and images.is_in_runtime(caller.pc()):
            trap = self._trap(caller.pc(), lambda: not self._frame.is_valid())
            trap.commands = "objc-step-hook leave"

    def _trap(self, address: int, on_hit: Callable[[], bool]) -> Trap:
        self._traps.append(Trap(address, on_hit))
        return self._traps[-1]

    def end(self) -> None:
        for trap in self._traps:
            if trap.is_valid():
                trap.delete()

    def _watch_sends(self, is_on: bool) -> None:
        for trap in self._entries.values():
            trap.enabled = is_on

    def _on_send(self) -> bool:
        program, sender = self._runtime.program, gdb.newest_frame()
        returns_to = sends.return_address(program)
        if images.has_own_source(returns_to):
            self._stop_in_methods()
        # Code that is being stepped over may send millions of messages.
        resumes = sender.older()
        while resumes and _physical(resumes) != self._frame:
            resumes = resumes.older()
        if resumes:
            self._watch_sends(False)
            self._trap(resumes.pc(), self._on_resume)
        elif returns_to == self._returns_to and images.has_own_source(returns_to):
            # gdb ends a step at a tail call, so a command has to go on from there.
            self._entries[sender.pc()].commands = "silent\nobjc-step-hook follow"
            return True
        return False

    def follow_tail_call(self) -> None:
        """At the first instruction of a function that sends."""
        self._watch_sends(False)
        self._stop_in_methods()
        if self._returns_to:
            self._trap(self._returns_to, self._on_arrival).silent = self._is_quiet

    def _stop_in_methods(self) -> None:
        sender = _senders(self._runtime)[gdb.newest_frame().pc()]
        reached = sends.code_reached(self._runtime, sender)
        for code in reached or ():
            self._stop_in(code)
        if reached is None and (miss_ends := self._runtime.program.symbol(sends.MISS_ENDS)):
            self._trap(miss_ends, self._on_miss)

    def _on_resume(self) -> bool:
        if _physical(gdb.newest_frame()) == self._frame:
            self._watch_sends(True)
        return False

    def _on_miss(self) -> bool:
        caller = gdb.newest_frame().older()
        if caller and _physical(caller) == self._frame:
            self._stop_in(sends.code_chosen(self._runtime))
        return False

    def _stop_in(self, code: int) -> None:
        if images.has_own_source(code):
            self._trap(images.after_prologue(code), self._on_arrival).silent = self._is_quiet

    def _on_arrival(self) -> bool:
        self.must_show_frame = self._is_quiet
        return True


def _physical(frame: gdb.Frame) -> gdb.Frame:
    while frame.type() == gdb.INLINE_FRAME and (caller := frame.older()):
        frame = caller
    return frame


class Stepper:
    def __init__(self) -> None:
        self._step: Step | None = None
        self._has_prompted = False

    def note_prompt(self, _event: object = None) -> None:
        self._has_prompted = True

    def begin(self) -> None:
        self.end()
        found, thread = loaded_runtime(), gdb.selected_thread()
        if found and found.program.can_call() and thread and thread.is_stopped():
            if images.has_own_source(gdb.newest_frame().pc()):
                self._step = Step(found, self._has_prompted)

    def follow(self) -> None:
        self._step = Step(runtime(), self._has_prompted)
        self._step.follow_tail_call()
        gdb.execute("continue")

    def end(self, _event: object = None) -> None:
        step, self._step = self._step, None
        if step:
            step.end()
            if step.must_show_frame:
                gdb.write(re.sub(r"^#0 +(0x\w+ in )?", "", gdb.execute("frame", to_string=True)))


def _leave_runtime() -> None:
    """After the end of a method that the runtime called, as it does `-dealloc`."""
    frame = gdb.newest_frame()
    while (caller := frame.older()) and not images.has_own_source(caller.pc()):
        frame = caller
    if caller:
        frame.select()
    gdb.execute("finish" if caller else "continue")


class Hook(gdb.Command):
    """The part of step that libobjc-rs adds. It is not for use by hand.
    Usage: objc-step-hook begin|follow|leave"""

    def __init__(self, stepper: Stepper) -> None:
        super().__init__("objc-step-hook", gdb.COMMAND_OBSCURE)
        self._actions = {"begin": stepper.begin, "follow": stepper.follow, "leave": _leave_runtime}

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument not in self._actions:
            raise gdb.GdbError("Usage: objc-step-hook begin|follow|leave")
        self._actions[argument]()


class ObjcStep(gdb.Command):
    __doc__ = inspect.cleandoc(STEP_HELP)

    def __init__(self, stepper: Stepper) -> None:
        super().__init__("objc-step", gdb.COMMAND_RUNNING)
        self._stepper = stepper

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            raise gdb.GdbError("objc-step takes no arguments")
        try:
            self._stepper.begin()
            gdb.execute("step")
        except gdb.error as error:
            self._stepper.end()
            raise gdb.GdbError(str(error)) from error


def install() -> None:
    stepper = Stepper()
    Hook(stepper)
    ObjcStep(stepper)
    gdb.events.before_prompt.connect(stepper.note_prompt)
    gdb.events.stop.connect(stepper.end)
    gdb.events.exited.connect(stepper.end)
    gdb.execute("skip -rfunction ^objc(_nsobject)?::", to_string=True)
    # A hook of the user's own stays.
    if "hook-step" not in gdb.execute("complete hook-step", to_string=True).split():
        gdb.execute("define hook-step\nobjc-step-hook begin\nend")
