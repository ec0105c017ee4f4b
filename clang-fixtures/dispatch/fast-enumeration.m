/* A for-in loop over a collection that changes calls the mutation handler, or else stops the program. */
// test-arc: both
// test-case: handled
// test-case: unhandled
// test-exit: abort
// test-stderr: Bag
#include "root.h"

typedef struct {
	unsigned long state;
	void *items;
	unsigned long *mutations, extra[5];
} EnumerationState;

@interface Bag : Root { @public unsigned long mutations; void *items[3]; } @end
@implementation Bag
- (unsigned long)countByEnumeratingWithState:(void *)opaque objects:(void *) UNUSED buffer
	count:(unsigned long) UNUSED count
{
	EnumerationState *state = opaque;
	for (int i = 0; i < 3; i++) items[i] = ADDRESS([Bag class]);
	state->items = items;
	state->mutations = &mutations;
	return state->state++ ? 0 : 3;
}
@end

static void *mutated;
static void handler(id collection) { mutated = ADDRESS(collection); }

int main(int argc UNUSED, char **argv)
{
	if (!strcmp(argv[1], "handled")) objc_setEnumerationMutationHandler(handler);
	KEPT Bag *bag = [Bag new];
	int seen = 0;
	for (id item in bag) seen += item == [Bag class];
	EXPECT(seen == 3 && !mutated);
	for (id item in bag) bag->mutations += item != nil;
	EXPECT(mutated == ADDRESS(bag));
	return 0;
}
