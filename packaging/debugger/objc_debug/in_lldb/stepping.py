"""`objc-step`, which also takes the place of `step` in Objective-C.

The plan steps through the line one instruction at a time. At each call it works out where the step
could end, and runs until the thread is at one of those places or is back.
"""

import inspect
import re

from .. import sends
from ..commands import STEP_HELP
from . import commands, images
from .api import (
    SBCommandReturnObject,
    SBDebugger,
    SBExecutionContext,
    SBFrame,
    SBStream,
    SBTarget,
    SBThreadPlan,
    lldb,
)
from .program import loaded_runtime, runtime

AVOIDED = "target.process.thread.step-avoid-regexp"

# An interrupted step may never end, so the next one deletes its breakpoints.
_breakpoints: list[tuple[SBTarget, int]] = []


def _delete_breakpoints() -> None:
    while _breakpoints:
        target, number = _breakpoints.pop()
        target.BreakpointDelete(number)


class Plan:
    def __init__(self, plan: SBThreadPlan, *_: object) -> None:
        """Versions of lldb differ in what else they pass."""
        self._plan, self._target = plan, plan.GetThread().process.target
        self._cfa, self._line = self._frame().GetCFA(), _line_of(self._frame())
        # These outlast a call, since a lookup returns before its method is called.
        self._methods: list[int] = []
        self._is_unlisted = False
        self._stop_running()

    def _frame(self) -> SBFrame:
        return self._plan.GetThread().GetFrameAtIndex(0)

    def _stop_running(self) -> None:
        _delete_breakpoints()
        # While the thread runs freely: where the step would end, and where it would go on.
        self._ends: set[int] = set()
        self._returns_to: int | None = None
        self._miss_ends: int | None = None

    def _run_to(self, address: int) -> None:
        """lldb 19 ignores a false `should_step`, so this leaves the running to a plan of lldb's."""
        self._returns_to = address
        self._plan.QueueThreadPlanForRunToAddress(self._target.ResolveLoadAddress(address))

    def _break_at(self, address: int) -> None:
        breakpoint = self._target.BreakpointCreateByAddress(address)
        breakpoint.SetThreadID(self._plan.GetThread().id)
        _breakpoints.append((self._target, breakpoint.id))

    def _end_in(self, functions: list[int]) -> None:
        for code in filter(self._is_worth_entering, functions):
            self._ends.add(body := images.after_prologue(self._target, code))
            self._break_at(body)

    def _is_worth_entering(self, code: int) -> bool:
        debugger = self._target.debugger
        setting = debugger.GetInternalVariableValue(AVOIDED, debugger.GetInstanceName())
        avoided, name = (
            setting.GetStringAtIndex(0),
            self._target.ResolveLoadAddress(code).function.name,
        )
        is_avoided = bool(avoided and name and re.search(avoided, name))
        return images.has_own_source(self._target, code) and not is_avoided

    def _on_call(self, frame: SBFrame) -> bool:
        """At the first instruction of a function, or of the stub that leads to one."""
        found, name = runtime(self._target, frame), frame.symbol.name or ""
        called = frame.pc
        if sender := sends.sender_named(name):
            reached = sends.code_reached(found, sender)
            self._methods += reached or ()
            self._is_unlisted |= reached is None
        elif frame.symbol.type == lldb.eSymbolTypeTrampoline:
            called = found.program.symbol(name) or called
        self._end_in([called, *self._methods])
        if frame.pc in self._ends:
            return True
        if self._is_unlisted and (miss_ends := found.program.symbol(sends.MISS_ENDS)):
            self._miss_ends = miss_ends
            self._break_at(miss_ends)
        self._run_to(sends.return_address(found.program))
        return False

    def _on_step(self, frame: SBFrame) -> bool:
        if frame.GetCFA() < self._cfa:
            return self._on_call(frame)
        if images.has_own_source(self._target, frame.pc):
            line = _line_of(frame)
            if frame.GetCFA() > self._cfa:
                self._cfa, self._line = frame.GetCFA(), ("", 0)
            # Optimized code has instructions that belong to no line.
            return line != self._line and line[1] != 0
        if frame.GetCFA() == self._cfa:
            # A tail call.
            return self._on_call(frame)
        # The method has returned to the runtime, or to other code without source.
        caller = next(
            (it for it in frame.thread if images.has_own_source(self._target, it.pc)), None
        )
        if caller is None:
            return True
        self._cfa, self._line = caller.GetCFA(), ("", 0)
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
        elif frame.pc == self._returns_to:
            if frame.GetCFA() >= self._cfa:
                self._stop_running()
                return self._on_step(frame)
            # That was a deeper call of the same function.
            self._run_to(frame.pc)
        return False

    def explains_stop(self, _event: object) -> bool:
        thread = self._plan.GetThread()
        if thread.stop_reason == lldb.eStopReasonBreakpoint:
            hit = map(thread.GetStopReasonDataAtIndex, range(0, thread.GetStopReasonDataCount(), 2))
            is_ours = all((self._target, number) in _breakpoints for number in hit)
            return is_ours or self._frame().pc in self._ends
        return bool(thread.stop_reason == lldb.eStopReasonTrace)

    def should_stop(self, _event: object) -> bool:
        is_over = self._is_over()
        if is_over:
            self._stop_running()
            self._plan.SetPlanComplete(True)
        return is_over

    def should_step(self) -> bool:
        return True

    def is_stale(self) -> bool:
        """After some other stop. The step goes on if that was inside a call, as lldb's own do."""
        is_stale = self._returns_to is None or self._frame().GetCFA() >= self._cfa
        if is_stale:
            self._stop_running()
        return is_stale

    def stop_description(self, stream: SBStream) -> None:
        stream.Print("step in")


def _line_of(frame: SBFrame) -> tuple[str, int]:
    entry = frame.GetPCAddress().line_entry
    return entry.file.fullpath, entry.line


class ObjcStep:
    def __init__(self, _debugger: SBDebugger, _session: object) -> None:
        pass

    def __call__(
        self,
        debugger: SBDebugger,
        argument: str,
        context: SBExecutionContext,
        result: SBCommandReturnObject,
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
