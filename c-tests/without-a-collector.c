// What <objc/objc-auto.h> leaves of garbage collection.
#include "support/objects.h"
#include <objc/objc-auto.h>

int main(void)
{
	id first = new_object(), second = new_object();
	EXPECT(!objc_collectingEnabled());
	objc_collect(OBJC_EXHAUSTIVE_COLLECTION | OBJC_WAIT_UNTIL_DONE);
	CHECK_EQ(deallocated, 0);

	id slot = first, copy = nil;
	EXPECT(!objc_atomicCompareAndSwapPtr(second, nil, &slot) && slot == first);
	EXPECT(objc_atomicCompareAndSwapGlobalBarrier(first, second, &slot) && slot == second);
	CHECK_EQ(objc_memmove_collectable(&copy, &slot, sizeof slot), &copy);
	CHECK_EQ(copy, second);

	id fields[2] = {nil, nil};
	EXPECT(objc_assign_strongCast(first, &slot) == first && objc_read_weak(&slot) == first);
	EXPECT(objc_assign_ivar(second, (id)fields, sizeof(id)) == second && !fields[0] && fields[1] == second);
	objc_finalizeOnMainThread(root_class());
	EXPECT(!objc_is_finalized(first));
}
