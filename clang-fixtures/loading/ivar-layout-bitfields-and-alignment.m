/* Instance variables never overlap, in a class or across its superclasses, and each
 * is aligned for its type: bit-fields, chars after an odd-sized superclass, atomics,
 * long double and 16-byte vectors. Authority: C's object and alignment rules. */
// test-needs: clang
#include "root.h"

typedef float Four __attribute__((vector_size(16)));

@interface Odd : Root { @public char first; } @end
@implementation Odd @end
@interface Flags : Odd { @public char a, b; unsigned x : 1, y : 12, z : 20; char c; unsigned w : 3; } @end
@implementation Flags @end
@interface More : Flags { @public unsigned v : 5; _Atomic _Bool ready; short s; } @end
@implementation More @end
@interface Aligned : More { @public char d; long double extended; char e; Four vector; } @end
@implementation Aligned @end

#define FIELDS(F) F(first) F(a) F(b) F(x) F(y) F(z) F(c) F(w) F(v) F(ready) F(s) F(d) F(extended) F(e)
#define COUNT_SET(f) + (o->f != 0)
#define SET_ALONE(f) o->f = -1; CHECK(fields_set(o) == 1, "%d fields set by " #f, fields_set(o)); o->f = 0;

__attribute__((noinline)) static int fields_set(Aligned *o) { return 0 FIELDS(COUNT_SET); }

static void check_alignment(id o, const char *name, size_t align, size_t size)
{
	ptrdiff_t offset = ivar_getOffset(class_getInstanceVariable(object_getClass(o), name));
	CHECK(((uintptr_t)o + offset) % align == 0, "%s at %p + %td", name, (void *)o, offset);
	CHECK(offset + size <= class_getInstanceSize(object_getClass(o)), "%s past the end", name);
}

int main(void)
{
	for (int i = 0; i < 8; i++) {
		Aligned *o = [Aligned new];
		check_alignment(o, "s", _Alignof(short), sizeof(short));
		check_alignment(o, "extended", _Alignof(long double), sizeof(long double));
		check_alignment(o, "vector", _Alignof(Four), sizeof(Four));
		o->vector = (Four){ 1, 2, 3, 4 };
		FIELDS(SET_ALONE)
		CHECK_EQ(o->vector[0] + o->vector[3], 5);
		CHECK_EQ(o->alive, ALIVE);
	}
	return 0;
}
