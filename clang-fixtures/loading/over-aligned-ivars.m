/* An ivar gets the alignment that its type or its declaration asks for, under every ABI and wherever
 * its superclass ends. Ordinary classes pay nothing for that. */
// test-arc: both
// test-unit: self -DSUPERCLASSES
#ifdef SUPERCLASSES
#define ROOT_INTERFACE_ONLY
#endif
#include "root.h"

typedef float Two __attribute__((vector_size(8)));
typedef float Four __attribute__((vector_size(16)));
typedef float Eight __attribute__((vector_size(32), aligned(32)));
typedef struct { char bytes[40]; } __attribute__((aligned(64))) Line;
typedef struct { Eight lanes; } Wrapped;

/* The subclasses are compiled without seeing the hidden bytes, where the ABI allows that. */
#if defined SUPERCLASSES || !defined __OBJC2__
#define HIDDEN(bytes) char hidden[bytes];
#else
#define HIDDEN(bytes)
#endif
#define EACH_SUPERCLASS(X) X(1) X(8) X(13) X(16) X(24) X(32) X(40) X(48) X(56) X(100)
#define DECLARE(n) \
	@interface Sized##n : Root { @public char own[n]; } @end \
	@interface Grown##n : Root { @public char own[1]; HIDDEN(n) } @end
EACH_SUPERCLASS(DECLARE)

#ifdef SUPERCLASSES
#define DEFINE(n) @implementation Sized##n @end @implementation Grown##n @end
EACH_SUPERCLASS(DEFINE)
#else

/* Each has `one` and `two`, whose alignments are checked. */
#define EACH_LAYOUT(X, Base) \
	X(Base, Vector, 32, 1, char before; Eight one; char two;) \
	X(Base, Vectors, 16, 8, Four one; Two two; Two last;) \
	X(Base, Record, 64, 32, Eight two; char between; Line one;) \
	X(Base, Inside, 32, 16, Wrapped one; long double two;) \
	X(Base, Declared, 64, 16, char two __attribute__((aligned(16))); int one __attribute__((aligned(64)));) \
	X(Base, Bits, 32, 16, unsigned a : 12, b : 4; char c; Four two; unsigned d : 1; char e; \
		short one __attribute__((aligned(32))); unsigned long f : 3;)
#define DEFINE_LAYOUT(Base, Name, first, second, ...) \
	@interface Base##Name : Base { @public __VA_ARGS__ } @end \
	@implementation Base##Name @end
#define DEFINE(n) EACH_LAYOUT(DEFINE_LAYOUT, Sized##n) EACH_LAYOUT(DEFINE_LAYOUT, Grown##n)
EACH_SUPERCLASS(DEFINE)

@interface Heir : Grown8Record { @public char after; } @end
@implementation Heir @end

__attribute__((objc_root_class))
@interface OtherRoot { @public Class isa; Two small; char between; Eight lanes; } @end
@implementation OtherRoot @end

@interface Ordinary : Sized8 { @public long a, b, c, d, e, f, g, h; } @end
@implementation Ordinary @end

@interface Paged : Sized8 { @public char page[8] __attribute__((aligned(1024))); } @end
@implementation Paged @end

/* Only 16 is asked for, but the padding and the round offsets would suit 2048. */
@interface Padded : Grown8 { @public char before[2024]; char one[2048] __attribute__((aligned(16))); } @end
@implementation Padded @end

static ptrdiff_t offset_of(Class cls, const char *name)
{
	Ivar ivar = class_getInstanceVariable(cls, name);
	EXPECT(ivar);
	return ivar_getOffset(ivar);
}

/* Several objects are alive at once, so that none is aligned by luck. */
static void check(Class cls, const char *name, unsigned alignment)
{
	KEPT id objects[8];
	for (int i = 0; i < 8; i++) {
		objects[i] = [cls new];
		if (((uintptr_t)ADDRESS(objects[i]) + offset_of(cls, name)) % alignment)
			FAIL("%s.%s, at %td, is not aligned to %u", class_getName(cls), name, offset_of(cls, name), alignment);
	}
	for (int i = 0; i < 8; i++) RELEASE(objects[i]);
}

static void compiled_classes(void)
{
#define CHECK_LAYOUT(Base, Name, first, second, ...) { \
	check([Base##Name class], "one", first); \
	check([Base##Name class], "two", second); \
	KEPT Base##Name *object = [Base##Name new]; \
	char *start = (char *)ADDRESS(object); \
	CHECK_EQ((char *)&object->one - start, offset_of([Base##Name class], "one")); \
	EXPECT((char *)(&object->one + 1) <= start + class_getInstanceSize([Base##Name class])); \
	RELEASE(object); \
}
#define CHECK_ALL(n) EACH_LAYOUT(CHECK_LAYOUT, Sized##n) EACH_LAYOUT(CHECK_LAYOUT, Grown##n)
	EACH_SUPERCLASS(CHECK_ALL)
	check([Heir class], "one", 64);
	check([Paged class], "page", 1024);
	check([Padded class], "one", 16);
	EXPECT(offset_of([Padded class], "before") <= (ptrdiff_t)class_getInstanceSize([Grown8 class]) + 128);
	CHECK_EQ(offset_of(objc_getClass("OtherRoot"), "isa"), 0);
	CHECK_EQ(offset_of(objc_getClass("OtherRoot"), "lanes"), 32);
	CHECK_EQ(class_getInstanceSize([Ordinary class]), class_getInstanceSize([Sized8 class]) + 8 * sizeof(long));
}

static void classes_made_at_run_time(void)
{
	Class made = objc_allocateClassPair([Sized13Vector class], "Made", 0);
	EXPECT(class_addIvar(made, "byte", 1, 0, "c") && class_addIvar(made, "page", 8, 8, "q"));
	EXPECT(class_addIvar(made, "wide", 16, 4, "D"));
	objc_registerClassPair(made);
	check(made, "one", 32);
	check(made, "page", 256);
	check(made, "wide", 16);
	check(objc_duplicateClass(made, "MadeAgain", 0), "page", 256);
	check(objc_duplicateClass([Grown24Declared class], "DeclaredAgain", 0), "one", 64);

	Class moved = objc_allocateClassPair([Root class], "Moved", 0);
	EXPECT(class_addIvar(moved, "room", 512, 0, "[512c]"));
	objc_registerClassPair(moved);
	Class below = objc_allocateClassPair(moved, "BelowMoved", 0);
	objc_registerClassPair(below);
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
	class_setSuperclass(moved, [Sized1Record class]);
	check(below, "one", 64);
}

int main(void)
{
	compiled_classes();
	classes_made_at_run_time();
	CHECK_EQ(live, 0);
	return 0;
}
#endif
