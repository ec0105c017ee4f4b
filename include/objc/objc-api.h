/* An older name for <objc/runtime.h>. */
#include "runtime-functions.h"
