"""lldb's module, which has no type annotations."""

from typing import Any, TypeAlias

import lldb as lldb  # type: ignore[import-not-found]

SBCommandReturnObject: TypeAlias = Any
SBDebugger: TypeAlias = Any
SBExecutionContext: TypeAlias = Any
SBFrame: TypeAlias = Any
SBStream: TypeAlias = Any
SBTarget: TypeAlias = Any
SBThreadPlan: TypeAlias = Any
SBType: TypeAlias = Any
SBValue: TypeAlias = Any
