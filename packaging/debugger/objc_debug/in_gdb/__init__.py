"""All that depends on gdb.

Much of this runs while the program does. A `gdb.execute` that fails then makes gdb stop waiting for
the program, so none is used to ask a question that may end in an error.
"""

from functools import cache

import gdb

from . import commands, images, native_sends, operands, reports, stepping, values


@cache
def install() -> None:
    """gdb may load the script both by a command and with the library."""
    images.install()
    values.install()
    operands.install()
    commands.install()
    stepping.install()
    reports.install()
    native_sends.install()
    gdb.invalidate_cached_frames()
