/* The runtime's interface. Its functions are declared and described in runtime-functions.h. */
#ifndef OBJC_RS_RUNTIME_H
#define OBJC_RS_RUNTIME_H

#include "runtime-functions.h"

/* Apple declares this only here, so source that imports just <objc/objc.h> may have a class of this name. */
#if OBJC_DIALECT == OBJC_DIALECT_APPLE
typedef struct objc_category *Category;
#endif

#endif
