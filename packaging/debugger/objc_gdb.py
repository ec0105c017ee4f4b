"""Objective-C for gdb: `source` this file, or let gdb load it with libobjc-rs."""

import os
import sys


def _install_objc_debug() -> None:
    folder = os.path.dirname(os.path.realpath(__file__))
    # Compiled files in an installed prefix would outlive `make uninstall`.
    earlier, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, folder)
    try:
        from objc_debug import in_gdb
    finally:
        sys.path.remove(folder)
        sys.dont_write_bytecode = earlier
    in_gdb.install()


_install_objc_debug()
