/* An older name for <objc/runtime.h> and <objc/message.h>. */
#include "runtime.h"
