"""Reads the structures of libobjc-rs from outside the program, for gdb and lldb.

Each module uses only those before it: `program`, `layout`, `classes`, `objects`, `encoding`,
`strings`, `summary`, `ivars`, `methods`, `sends`, `messages`, `syntax`, `expressions`, `pools`,
`commands`. The packages `in_gdb` and `in_lldb` hold all that depends on the debugger.
"""
