"""Tells the types of Objective-C from those of C. lldb takes those of GCC's for C structures."""

from ..program import Role
from .api import SBType, lldb


def role_of(type: SBType) -> Role | None:
    type = type.GetCanonicalType()
    if type.GetTypeClass() in (lldb.eTypeClassObjCObjectPointer, lldb.eTypeClassBlockPointer):
        return Role.OBJECT
    if type.GetTypeClass() != lldb.eTypeClassPointer:
        return Role.INSTANCE if _is_instance(type) else None
    pointee = type.GetPointeeType().GetUnqualifiedType()
    # lldb's own name for what a selector points to is SEL.
    if (
        pointee.name == "objc_selector"
        or pointee.GetTypeClass() == lldb.eTypeClassBuiltin
        and pointee.name == "SEL"
    ):
        return Role.SELECTOR
    return Role.OBJECT if pointee.name == "objc_class" or _is_instance(pointee) else None


def _is_instance(type: SBType) -> bool:
    if type.GetTypeClass() in (lldb.eTypeClassObjCInterface, lldb.eTypeClassObjCObject):
        return True
    if type.GetTypeClass() != lldb.eTypeClassStruct:
        return False
    first = type.GetFieldAtIndex(0)
    if type.name == "objc_object" or not first.IsValid():
        return bool(type.name == "objc_object")
    # GCC shows a superclass as a first field without a name.
    return (
        first.type.name == "objc_class *"
        and first.name == "isa"
        or not first.name
        and _is_instance(first.type)
    )
