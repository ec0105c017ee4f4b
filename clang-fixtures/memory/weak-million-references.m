/* There is no limit on weak references: a million to one object, or one to each of
 * a million objects, all read the object while it lives and nil afterwards. A slot
 * that was destroyed is never written to again.
 * Authority: clang's ARC specification (__weak objects, objc_destroyWeak). */
// test-matrix: few
#include "root.h"

enum { N = 1000000 };
#define REUSED ((id)0x5a5a5a50)

static id peek(id *slot)
{
	id o = objc_loadWeakRetained(slot);
	objc_release(o);
	return o;
}

int main(void)
{
	id *slots = calloc(N, sizeof(id)), *objects = calloc(N, sizeof(id));

	id one = [Root new];
	for (int i = 0; i < N; i++) objc_initWeak(&slots[i], one);
	for (int i = 0; i < N; i++) CHECK_EQ(peek(&slots[i]), one);
	for (int i = 0; i < N; i += 3) { objc_destroyWeak(&slots[i]); slots[i] = REUSED; }
	objc_release(one);
	for (int i = 0; i < N; i++) {
		if (i % 3 == 0) { CHECK_EQ(slots[i], REUSED); continue; }
		CHECK_EQ(peek(&slots[i]), nil);
		objc_destroyWeak(&slots[i]);
	}

	for (int i = 0; i < N; i++) objc_initWeak(&slots[i], objects[i] = [Root new]);
	for (int i = 0; i < N; i += 2) objc_release(objects[i]);
	for (int i = 0; i < N; i++) CHECK_EQ(peek(&slots[i]), i % 2 ? objects[i] : nil);
	for (int i = 1; i < N; i += 2) objc_release(objects[i]);
	for (int i = 0; i < N; i++) { CHECK_EQ(peek(&slots[i]), nil); objc_destroyWeak(&slots[i]); }
	CHECK_EQ(live, 0);
	return 0;
}
