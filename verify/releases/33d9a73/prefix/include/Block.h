/* Copying and releasing blocks. */
#include "objc/blocks_runtime.h"
