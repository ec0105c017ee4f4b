"""`objc-step`, which also takes the place of `step` in Objective-C.

The plan steps through the line one instruction at a time. At each call it works out where the step
could end, and runs until the thread is at one of those places or is back.
"""

import inspect
import re

from .. import sends
from ..commands import STEP_HELP
from ..methods import code_of
from . import commands, images
from .api import SBCommandReturnObject, SBDebugger, SBExecutionContext, SBFrame, SBThreadPlan, lldb
from .program import loaded_runtime, runtime


class Plan:
    def __init__(self, plan: SBThreadPlan, *_: object) -> None:
        """Versions of lldb differ in what else they pass."""
        self._plan, self._target = plan, plan.GetThread().process.target
        self._breakpoints: list[int] = []
        # While the thread runs freely: where the step would end, and where it goes on.
        self._ends: set[int] = set()
        self._returns_to: int | None = None
        self._miss_ends: int | None = None
        # A lookup returns before its method is called.
        self._looked_up: set[int] = set()
        self._start_line(self._frame())

    def _frame(self) -> SBFrame:
        return self._plan.GetThread().GetFrameAtIndex(0)

    def _start_line(self, frame: SBFrame) -> None:
        self._cfa, self._line = frame.GetCFA(), _line_of(frame)

    def _run_to(self, *addresses: int | None) -> None:
        for address in filter(None, addresses):
            breakpoint = self._target.BreakpointCreateByAddress(address)
            breakpoint.SetThreadID(self._plan.GetThread().id)
            self._breakpoints.append(breakpoint.id)

    def _stop_running(self) -> None:
        while self._breakpoints:
            self._target.BreakpointDelete(self._breakpoints.pop())
        self._ends, self._returns_to, self._miss_ends = set(), None, None

    def _end_in(self, functions: list[int]) -> None:
        with_source = (code for code in functions if self._is_worth_entering(code))
        ends = {images.after_prologue(self._target, code) for code in with_source}
        self._run_to(*ends)
        self._ends |= ends

    def _is_worth_entering(self, code: int) -> bool:
        setting = "target.process.thread.step-avoid-regexp"
        debugger = self._target.debugger
        avoided = debugger.GetInternalVariableValue(setting, debugger.GetInstanceName()).GetStringAtIndex(0)
        name = self._target.ResolveLoadAddress(code).function.name or ""
        return images.has_own_source(self._target, code) and not (avoided and re.search(avoided, name))

    def _on_call(self, frame: SBFrame) -> bool:
        """At the first instruction of a function, or of the stub that leads to one."""
        found = runtime(self._target, frame)
        name = frame.symbol.name or ""
        if self._is_worth_entering(frame.pc) and images.after_prologue(self._target, frame.pc) == frame.pc:
            return True
        self._returns_to = sends.return_address(found.program)
        if sender := sends.sender_named(name):
            reached = sends.code_reached(found, sender)
            self._miss_ends = found.program.symbol(sends.MISS_ENDS) if reached is None else None
        elif frame.symbol.type == lldb.eSymbolTypeTrampoline:
            reached = [found.program.symbol(name) or 0]
        else:
            reached = [code_of(found, frame.pc)]
        self._end_in([*(reached or ()), *self._looked_up])
        self._looked_up.update(reached or () if "lookup" in name else ())
        self._run_to(self._returns_to, self._miss_ends)
        return False

    def _on_step(self, frame: SBFrame) -> bool:
        if frame.GetCFA() < self._cfa:
            return self._on_call(frame)
        if images.has_own_source(self._target, frame.pc):
            has_returned = frame.GetCFA() > self._cfa
            return has_returned or _line_of(frame)[1] != 0 and _line_of(frame) != self._line
        # The method has returned to the runtime, or to other code without source.
        callers = (each for each in frame.thread if images.has_own_source(self._target, each.pc))
        caller = next(callers, None)
        if caller is None:
            return True
        self._cfa, self._line, self._returns_to = caller.GetCFA(), ("", 0), caller.pc
        self._run_to(caller.pc)
        return False

    def _is_over(self) -> bool:
        frame = self._frame()
        if self._returns_to is None:
            return self._on_step(frame)
        if frame.pc in self._ends:
            return True
        if frame.pc == self._miss_ends:
            found = runtime(self._target, frame)
            if sends.return_address(found.program) == self._returns_to:
                self._end_in([sends.code_chosen(found)])
        elif frame.pc == self._returns_to and frame.GetCFA() >= self._cfa:
            self._stop_running()
            return self._on_step(frame)
        return False

    def explains_stop(self, _event: object) -> bool:
        thread = self._plan.GetThread()
        if thread.stop_reason == lldb.eStopReasonBreakpoint:
            hit = map(thread.GetStopReasonDataAtIndex, range(0, thread.GetStopReasonDataCount(), 2))
            return all(number in self._breakpoints for number in hit)
        return bool(thread.stop_reason == lldb.eStopReasonTrace)

    def should_stop(self, _event: object) -> bool:
        is_over = self._is_over()
        if is_over:
            self._stop_running()
            self._plan.SetPlanComplete(True)
        return is_over

    def should_step(self) -> bool:
        return self._returns_to is None

    def is_stale(self) -> bool:
        """lldb asks this when the thread has stopped for some other reason, which ends the step."""
        self._stop_running()
        return True

    def stop_description(self, stream: object) -> None:
        stream.Print("step in")  # type: ignore[attr-defined]


def _line_of(frame: SBFrame) -> tuple[str, int]:
    entry = frame.GetPCAddress().line_entry
    return entry.file.fullpath, entry.line


class ObjcStep:
    def __init__(self, _debugger: SBDebugger, _session: object) -> None:
        pass

    def __call__(
        self, debugger: SBDebugger, argument: str, context: SBExecutionContext, result: SBCommandReturnObject
    ) -> None:
        command = f"thread step-in {argument}"
        if not argument and self._suits(context):
            command = f"thread step-scripted --run-mode all-threads -C {__name__}.Plan"
        debugger.GetCommandInterpreter().HandleCommand(command, result)

    def _suits(self, context: SBExecutionContext) -> bool:
        frame = context.thread.GetFrameAtIndex(0)
        is_loaded = frame.IsValid() and loaded_runtime(context.target, frame) is not None
        return is_loaded and images.has_own_source(context.target, frame.pc)

    def get_short_help(self) -> str:
        return inspect.cleandoc(STEP_HELP)


class Step(ObjcStep):
    def _suits(self, context: SBExecutionContext) -> bool:
        source = context.thread.GetFrameAtIndex(0).compile_unit.file.basename or ""
        return source.endswith((".m", ".mm")) and super()._suits(context)

    def get_short_help(self) -> str:
        return "'objc-step' in an Objective-C file, and 'thread step-in' elsewhere or with options."


def install(debugger: SBDebugger) -> None:
    commands.add(debugger, "objc-step", ObjcStep)
    commands.add(debugger, "step", Step)
    commands.add(debugger, "s", Step)
