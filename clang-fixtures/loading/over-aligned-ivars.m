/* An ivar that asks for more than 16-byte alignment gets it, in subclasses too, and the object
 * is still counted and freed. Only these ABIs record an ivar's alignment. */
// test-needs: gnustep-2|apple
// test-arc: both
#include "root.h"

typedef float Eight __attribute__((vector_size(32), aligned(32)));
typedef struct { char bytes[64]; } __attribute__((aligned(64))) Line;

@interface Vector : Root { @public char before; Eight lanes; } @end
@implementation Vector @end
@interface Padded : Vector { @public char between; Line line; } @end
@implementation Padded @end
@interface Plain : Padded { @public char after; } @end
@implementation Plain @end

/* Keeps the compiler from assuming the answer. */
static unsigned misalignment(void *volatile address, unsigned alignment)
{
	return (uintptr_t)address % alignment;
}

int main(void)
{
	KEPT Vector *vectors[16];
	KEPT Plain *plains[16];
	for (int i = 0; i < 16; i++) {
		vectors[i] = [Vector new];
		plains[i] = [Plain new];
		CHECK_EQ(misalignment(&vectors[i]->lanes, 32), 0);
		CHECK_EQ(misalignment(&plains[i]->lanes, 32), 0);
		CHECK_EQ(misalignment(&plains[i]->line, 64), 0);
		memset(&plains[i]->line, 0xff, sizeof(Line));
		CHECK_EQ(plains[i]->between + plains[i]->after, 0);
	}
	for (int i = 0; i < 16; i++) { RELEASE(vectors[i]); RELEASE(plains[i]); }
	CHECK_EQ(live, 0);
	return 0;
}
