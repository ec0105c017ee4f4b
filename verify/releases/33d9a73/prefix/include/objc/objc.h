/* The basic types and, as in libobjc2, the whole of <objc/runtime.h>. */
#include "runtime.h"
