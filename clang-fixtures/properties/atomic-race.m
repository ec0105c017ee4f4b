/* An atomic property is read and written whole: racing getters see a live object
 * or an untorn struct, and each object is released exactly once.
 * Authority: Apple's documentation of the atomic property attribute. */
// test-needs: clang
// test-matrix: few
#include "root.h"
#include "run-threads.h"

enum { ROUNDS = 100000 };
typedef struct { long part[6]; } Wide;

@interface Value : Root @end
@implementation Value
- (id)copyWithZone:(void *)zone { return [Value new]; }
- (id)copy { return [self copyWithZone:NULL]; }
@end

@interface Holder : Root { Root *kept, *duplicate; Wide wide; }
@property (atomic, retain) Root *kept;
@property (atomic, copy) Root *duplicate;
@property (atomic) Wide wide;
@end
@implementation Holder
@synthesize kept, duplicate, wide;
@end

static Holder *holder;
static _Atomic int writers = 2;

static void *body(void *arg)
{
	if ((long)arg < 2) {
		for (long i = 0; i < ROUNDS; i++) {
			Value *v = [Value new];
			holder.kept = v;
			holder.duplicate = v;
			[v release];
			holder.wide = (Wide){{ i, i, i, i, i, i }};
		}
		writers--;
		return NULL;
	}
	while (writers) POOL {
		Root *a = holder.kept, *b = holder.duplicate;
		Wide w = holder.wide;
		if (a) CHECK_EQ(a->alive, ALIVE);
		if (b) CHECK_EQ(b->alive, ALIVE);
		for (int i = 1; i < 6; i++) CHECK_EQ(w.part[i], w.part[0]);
	}
	return NULL;
}

int main(void)
{
	holder = [Holder new];
	run_threads(4, body);
	holder.kept = nil;
	holder.duplicate = nil;
	CHECK_EQ(live, 1);
	return 0;
}
