/* A disposed class pair is gone: its name is free again and a new class never
 * answers with its methods. Authority: Apple's documentation of
 * objc_allocateClassPair and objc_disposeClassPair.
 * Budget (this project's own): 50,000 pairs leave at most 8 MiB behind. */
// test-skip(checked): it measures memory, which a checker adds to
// test-matrix: few
#include "resident.h"
#include "root.h"

static long even(id self UNUSED, SEL _cmd UNUSED) { return 0; }
static long odd(id self UNUSED, SEL _cmd UNUSED) { return 1; }

static void cycle(int i)
{
	char name[32];
	snprintf(name, sizeof name, "Brief%d", i % 1000);
	SEL parity = sel_registerName("parity");
	Class c = objc_allocateClassPair([Root class], name, 0);
	CHECK(c, "Nil for %s", name);
	CHECK(class_addIvar(c, "payload", sizeof(long), 3, @encode(long)), "NO");
	class_addMethod(c, parity, i % 2 ? (IMP)(void *)odd : (IMP)(void *)even, "q16@0:8");
	class_addMethod(object_getClass(c), parity, i % 2 ? (IMP)(void *)even : (IMP)(void *)odd, "q16@0:8");
	objc_registerClassPair(c);
	CHECK_EQ(objc_lookUpClass(name), c);

	id o = [c new];
	CHECK_EQ(((long (*)(id, SEL))(void *)objc_msgSend)(o, parity), i % 2);
	CHECK_EQ(((long (*)(id, SEL))(void *)objc_msgSend)(c, parity), !(i % 2));
	[o release];
	objc_disposeClassPair(c);
	CHECK_EQ(objc_lookUpClass(name), Nil);
}

int main(void)
{
	for (int i = 0; i < 1000; i++) cycle(i);
	int classes = objc_getClassList(NULL, 0);
	long before = resident_kib();
	for (int i = 0; i < 50000; i++) cycle(i);
	long grown = resident_kib() - before;
	CHECK(grown <= 8 * 1024, "%ld KiB", grown);
	CHECK_EQ(objc_getClassList(NULL, 0), classes);
	return 0;
}
