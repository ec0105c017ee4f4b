"""Makes gdb refuse a send in its own expressions, such as `print [object name]`.

gdb 13 crashes on one, which kills the program, and its code for a method without debug information
gives the method's address as the result. Its parser first calls `sel_getUid`, and gives up on null.
"""

import gdb

from .program import loaded_runtime, runtime, word_of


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
    found = loaded_runtime()
    if found and isinstance(event, gdb.InferiorCallPreEvent):
        address = word_of(event.address)
        is_lookup = address == found.program.symbol("sel_getUid")
        if is_lookup and "objective-c" in gdb.execute("show language", to_string=True):
            _refusals.append(Refusal(f"*{address:#x}", internal=True))


def install() -> None:
    gdb.events.inferior_call.connect(_around_call)
