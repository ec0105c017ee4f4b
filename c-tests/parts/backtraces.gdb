# Steps through the routines that ROUTINES names, and checks the backtrace at each instruction.
break main
run
python
import os

routines = set(os.environ["ROUTINES"].split())
entries = {routine: gdb.Breakpoint("*" + routine, internal=True) for routine in routines}

def callers():
    frame = gdb.newest_frame().older()
    while frame:
        yield frame.name()
        frame = frame.older()

while gdb.selected_inferior().pid:
    routine = gdb.newest_frame().name()
    if routine in routines:
        if list(callers()) not in (["call", "call_exported", "main"], ["call", "call_looked_up", "main"]):
            raise gdb.GdbError(f"at {gdb.parse_and_eval('$pc')} the callers are {list(callers())}")
    gdb.execute("nexti" if routine in routines else "continue", to_string=True)
missed = [routine for routine, entry in entries.items() if entry.hit_count == 0]
if missed or gdb.parse_and_eval("$_exitcode") != 0:
    raise gdb.GdbError(f"the program failed, or never entered {missed}")
end
