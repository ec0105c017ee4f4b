"""The program, as lldb shows it."""

from ..classes import Runtime
from ..layout import NoRuntime
from ..program import WORD, Error, Member, Program, Role, Unreadable, Value
from . import images, ivar_values
from .api import SBFrame, SBTarget, SBValue, lldb
from .types import role_of


class LldbProgram(Program):
    def __init__(self, target: SBTarget) -> None:
        self.target, self._process = target, target.process
        self.frame: SBFrame = lldb.SBFrame()

    def read(self, address: int, size: int) -> bytes:
        if not 0 <= address < 1 << 64:
            raise Unreadable(address)
        data = self._process.ReadMemory(address, size, lldb.SBError())
        if data is None or len(data) != size:
            # A core dump leaves out what an image's file holds.
            place = self.target.ResolveLoadAddress(address)
            data = self.target.ReadMemory(place, size, lldb.SBError()) if place.section else None
        if data is None or len(data) != size:
            raise Unreadable(address)
        return bytes(data)

    def symbol(self, name: str) -> int | None:
        symbols = (context.symbol for context in self.target.FindSymbols(name))
        defined = (it for it in symbols if it.type in (lldb.eSymbolTypeCode, lldb.eSymbolTypeData))
        addresses = (symbol.addr.GetLoadAddress(self.target) for symbol in defined)
        return next(
            (address for address in addresses if address != lldb.LLDB_INVALID_ADDRESS), None
        )

    def function_name(self, address: int) -> str | None:
        place = self.target.ResolveLoadAddress(address)
        name: str | None = place.function.name or place.symbol.name
        return name

    def source_position(self, address: int) -> str | None:
        entry = self.target.ResolveLoadAddress(address).line_entry
        return f"{entry.file.basename}:{entry.line}" if entry.IsValid() else None

    def register(self, name: str) -> int:
        value = self.frame.thread.GetFrameAtIndex(0).FindRegister(name)
        if not value.IsValid() or value.error.Fail():
            raise Error(f"lldb cannot read the register {name}")
        return int(value.GetValueAsUnsigned())

    def is_x86(self) -> bool:
        return str(self.target.triple).startswith("x86_64")

    def can_call(self) -> bool:
        return bool(self._process.GetPluginName() != "elf-core")

    def thread_name(self) -> str | None:
        name: str | None = self.frame.thread.name
        return name

    def has_local(self, name: str) -> bool:
        return bool(self.frame.FindVariable(name).IsValid())

    def evaluate(self, expression: str) -> Value:
        if expression.isidentifier() and self.has_local(expression):
            return _result(self.frame.FindVariable(expression), expression)
        options = lldb.SBExpressionOptions()
        options.SetIgnoreBreakpoints(True)
        options.SetUnwindOnError(True)
        options.SetSuppressPersistentResult(True)
        options.SetTimeoutInMicroSeconds(0)
        # lldb has no parser for the Rust of the runtime's own frames.
        if self.frame.GuessLanguage() == lldb.eLanguageTypeRust:
            options.SetLanguage(lldb.eLanguageTypeObjC_plus_plus)
        # Objective-C comes with code that registers it, which needs a process.
        if not self.can_call():
            options.SetLanguage(lldb.eLanguageTypeC_plus_plus)
        value = self.frame.EvaluateExpression(expression, options)
        return _result(value, _copy_of(value) or f"({expression})")

    def read_ivar(self, ivar: Member) -> Value:
        value = ivar_values.value_of(self, self.frame.FindRegister("pc"), ivar)
        if value.load_addr != ivar.address:
            return _result(value, _copy_of(value))
        return _result(value, f"(*(__typeof__({value.type.name}) *){ivar.address:#x})")

    def break_in(self, function: int) -> int:
        address = self.target.ResolveLoadAddress(images.after_prologue(self.target, function))
        return int(self.target.BreakpointCreateBySBAddress(address).id)


# lldb reports the result of a `void` expression as this error.
NO_RESULT = 0x1001


def word_of(value: SBValue) -> int:
    error = lldb.SBError()
    word = value.GetNonSyntheticValue().GetData().GetUnsignedInt64(error, 0)
    if error.Fail():
        raise Error(value.error.description or str(error.description))
    return int(word)


def _copy_of(value: SBValue) -> str:
    """A literal for a number or a pointer."""
    flags = value.type.GetCanonicalType().GetTypeFlags()
    if value.error.Fail() or not flags & lldb.eTypeHasValue:
        return ""
    if flags & lldb.eTypeIsPointer:
        return f"(({value.type.name}){word_of(value):#x})"
    number = value.value if flags & lldb.eTypeIsFloat else value.GetValueAsSigned()
    return f"(({value.type.name}){number})"


def _result(value: SBValue, source: str) -> Value:
    if value.error.Fail():
        if value.error.value == NO_RESULT:
            return Value("")
        raise Error(str(value.error.GetCString()).removeprefix("error: ").strip())
    if value.type.IsReferenceType():
        value = value.GetNonSyntheticValue().Dereference()
    type = value.type.GetCanonicalType()
    is_object = role_of(type) is Role.OBJECT
    is_word = is_object or type.GetTypeFlags() & (lldb.eTypeIsPointer | lldb.eTypeIsInteger)
    text = value.summary or value.value or str(value).partition(" = ")[2]
    word = word_of(value) if is_word and type.size == WORD else None

    def field(name: str) -> Value | None:
        is_record = type.GetTypeFlags() & (lldb.eTypeIsStructUnion | lldb.eTypeIsClass)
        child = value.GetNonSyntheticValue().GetChildMemberWithName(name) if is_record else None
        return _result(child, f"{source}.{name}") if child else None

    return Value(text, word, is_object, source, field)


_latest: tuple[tuple[int, int], LldbProgram, Runtime] | None = None


def loaded_runtime(target: SBTarget, frame: SBFrame) -> Runtime | None:
    """Expressions and registers are then those of `frame`."""
    global _latest
    key = (target.process.GetUniqueID(), target.GetNumModules())
    if _latest is None or _latest[0] != key:
        program = LldbProgram(target)
        try:
            _latest = key, program, Runtime(program)
        except Error:
            return None
    if frame.IsValid():
        _latest[1].frame = frame
    return _latest[2]


def runtime(target: SBTarget, frame: SBFrame) -> Runtime:
    if frame.IsValid() and (found := loaded_runtime(target, frame)):
        return found
    raise NoRuntime()
