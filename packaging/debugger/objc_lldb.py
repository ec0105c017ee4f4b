"""Objective-C for lldb: `command script import` this file."""

import os
import sys
from typing import Any


def __lldb_init_module(debugger: Any, session: dict[str, Any]) -> None:
    folder = os.path.dirname(os.path.realpath(__file__))
    # Compiled files in an installed prefix would outlive `make uninstall`.
    earlier, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, folder)
    try:
        import objc_debug.in_lldb
    finally:
        sys.path.remove(folder)
        sys.dont_write_bytecode = earlier
    # lldb finds callbacks by their full names, starting here.
    session["objc_debug"] = objc_debug
    objc_debug.in_lldb.install(debugger)
