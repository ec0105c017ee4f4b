"""Tells the types of Objective-C from those of C, which gdb does not."""

import gdb

from ..classes import Runtime
from ..program import Role


def role_of(runtime: Runtime, type: gdb.Type) -> Role | None:
    type = type.strip_typedefs()
    if type.code != gdb.TYPE_CODE_PTR:
        return Role.INSTANCE if _is_instance(runtime, type) else None
    target = type.target().strip_typedefs()
    if target.code != gdb.TYPE_CODE_STRUCT:
        return None
    if target.tag == "objc_selector":
        return Role.SELECTOR
    is_block = [field.name for field in target.fields()[:2]] == ["__isa", "__flags"]
    is_object = is_block or target.tag == "objc_class" or _is_instance(runtime, target)
    return Role.OBJECT if is_object else None


def _is_instance(runtime: Runtime, type: gdb.Type) -> bool:
    if type.code != gdb.TYPE_CODE_STRUCT or type.tag is None:
        return False
    return type.tag == "objc_object" or (
        _may_have_isa(type) and type.tag in runtime.compiled_classes()
    )


def _may_have_isa(type: gdb.Type) -> bool:
    """A structure in another file may have a class's name. GCC shows a superclass as a field."""
    first = next((field.type for field in type.fields()), None)
    if first is None:
        return True
    first = first.strip_typedefs()
    if first.code == gdb.TYPE_CODE_PTR:
        return first.target().strip_typedefs().tag in ("objc_class", "objc_object")
    return first.code == gdb.TYPE_CODE_STRUCT and _may_have_isa(first)
