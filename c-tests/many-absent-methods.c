// Asking about missing methods without end keeps little memory, and the answers still follow changes.
// test-case: changes
// test-case: memory
// test-needs: !checked !diagnosed
#include "resident.h"
#include "support/objects.h"

enum { CLASSES = 50, NAMES = 8000, MOST_KIB = 4096 };

static SEL names[NAMES];

static Class class_that_lacks_all(Class superclass, const char *name)
{
	Class cls = make_class(superclass, name);
	for (int i = 0; i < NAMES; i++) EXPECT(!class_respondsToSelector(cls, names[i]));
	return cls;
}

static void memory_is_bounded(void)
{
	long before = resident_kib();
	for (int i = 0; i < CLASSES; i++) {
		char name[32];
		snprintf(name, sizeof name, "Asked%d", i);
		class_that_lacks_all(root_class(), name);
	}
	long growth = resident_kib() - before;
	if (growth > MOST_KIB) FAIL("memory grew by %ld KiB", growth);
}

static void answers_follow_changes(void)
{
	Class parent = make_class(root_class(), "Parent"), child = class_that_lacks_all(parent, "Child");
	id object = new_instance(child);
	for (int i = 0; i < NAMES; i += 50) {
		EXPECT(!class_respondsToSelector(child, names[i]));
		EXPECT(class_addMethod(parent, names[i], AS_IMP(return_1), "q@:"));
		EXPECT(class_respondsToSelector(child, names[i]));
		CHECK_EQ(call_long(AS_IMP(objc_msgSend), object, names[i]), 1);
	}

	Class other = make_class(root_class(), "Other");
	EXPECT(class_addMethod(other, names[NAMES - 1], AS_IMP(return_2), "q@:"));
	EXPECT(!class_respondsToSelector(child, names[NAMES - 1]));
	class_setSuperclass(child, other);
	EXPECT(class_respondsToSelector(child, names[NAMES - 1]));
	for (int i = 0; i < NAMES - 1; i++) EXPECT(!class_respondsToSelector(child, names[i]));
}

int main(UNUSED int argc, char **argv)
{
	for (int i = 0; i < NAMES; i++) {
		char name[32];
		snprintf(name, sizeof name, "setKey%d:", i);
		names[i] = sel_registerName(name);
	}
	if (!strcmp(argv[1], "memory")) memory_is_bounded();
	else answers_follow_changes();
}
