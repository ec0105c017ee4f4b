#define ROOT_INTERFACE_ONLY
#include "root.h"

id arc_make(void) { return [Root new]; }

void arc_take(id (*source)(void))
{
	KEPT Root *object = source();
	CHECK_EQ(object->alive, ALIVE);
}
