/* The layout of blocks, for libraries such as libdispatch. */
#include "objc/blocks_private.h"
