/* An older name for <objc/runtime.h>. */
#include "runtime.h"
