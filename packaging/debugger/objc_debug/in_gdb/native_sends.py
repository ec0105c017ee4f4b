"""Keeps a send in gdb's own expressions from ending the program.

gdb 13 crashes on `print [object name]`, and its code for a method without debug information gives
the method's address as the result. Its parser first calls `sel_getUid`, and gives up on null.
"""

import gdb

from .program import loaded_runtime, runtime


class Refusal(gdb.Breakpoint):
    def stop(self) -> bool:
        gdb.write(
            "gdb cannot send a message by itself; use po, as in: po [object name]\n", gdb.STDERR
        )
        gdb.parse_and_eval("$rdi = 0" if runtime().program.is_x86() else "$x0 = 0")
        return False


_refusals: list[Refusal] = []


def _around_call(event: object) -> None:
    while _refusals:
        _refusals.pop().delete()
    if not isinstance(event, gdb.InferiorCallPreEvent):
        return
    # gdb may be in the middle of a parse, which looking up a symbol would spoil.
    if gdb.Value(event.address).format_string(raw=True, format="a").endswith("sel_getUid>"):
        if "objective-c" in gdb.execute("show language", to_string=True) and loaded_runtime():
            _refusals.append(Refusal(f"*{int(event.address):#x}", internal=True))


def install() -> None:
    gdb.events.inferior_call.connect(_around_call)
    # A call that crashes, such as one of `objc_msgSend`, is then taken back, as it is in lldb.
    # Later versions of gdb spell it with hyphens, and warn of the other spelling.
    spellings = gdb.execute("complete set unwind", to_string=True).split()
    gdb.execute(
        f"set {'unwind-on-signal' if 'unwind-on-signal' in spellings else 'unwindonsignal'} on"
    )
