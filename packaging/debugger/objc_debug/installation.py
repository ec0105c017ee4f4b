"""The runtime's files, as a debugger meets them."""

import os
import re

# The diagnostics call this after each report of a zombie or a failed check.
REPORTED = "objc_diagnostics_reported"
# The diagnostics' own thread. The C library does not know of it, so most code would crash there.
REPORT_THREAD = "objc-report"

_LIBRARY = re.compile(r"lib(objc|objc-nsobject|objfwrt|BlocksRuntime)\.so[.\d]*")


def is_runtime_library(path: str) -> bool:
    """Under any of the names by which a program may load it."""
    return bool(_LIBRARY.fullmatch(os.path.basename(path)))
