#undef OBJC_DIALECT
#include <objc/runtime.h>

int default_caller_finds_conformance(Class cls, const char *protocol)
{
	return class_conformsToProtocol(cls, objc_getProtocol(protocol));
}
