/* The basic types and, as in libobjc2, the functions of <objc/runtime.h>. */
#include "runtime-functions.h"
