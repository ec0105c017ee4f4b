/* Selectors are unique by name and have no limit on their number; a class answers
 * exactly the methods it was given. Authority: Apple's documentation of
 * sel_registerName and class_addMethod.
 * Budget (this project's own): 200,000 selectors spread over 2,000 classes, each
 * method sent once, take at most 128 MiB, about 670 bytes for each method. */
// test-skip(checked): it measures memory, which a checker adds to
// test-matrix: few
#include "resident.h"
#include "root.h"

enum { SELECTORS = 200000, CLASSES = 2000 };
static SEL selectors[SELECTORS];
static id objects[CLASSES];

static const char *own_name(id self UNUSED, SEL _cmd) { return sel_getName(_cmd); }

int main(void)
{
	char name[32];
	long before = resident_kib();
	for (int i = 0; i < SELECTORS; i++) {
		snprintf(name, sizeof name, "message%d", i);
		selectors[i] = sel_registerName(name);
	}
	for (int c = 0; c < CLASSES; c++) {
		snprintf(name, sizeof name, "Class%d", c);
		Class cls = objc_allocateClassPair([Root class], name, 0);
		for (int i = c; i < SELECTORS; i += CLASSES)
			CHECK(class_addMethod(cls, selectors[i], (IMP)(void *)own_name, "*16@0:8"), "NO");
		objc_registerClassPair(cls);
		objects[c] = [cls new];
	}
	for (int i = 0; i < SELECTORS; i++) {
		snprintf(name, sizeof name, "message%d", i);
		CHECK(sel_isEqual(sel_registerName(name), selectors[i]), "a second %s", name);
		CHECK_STR(((const char *(*)(id, SEL))(void *)objc_msgSend)(objects[i % CLASSES], selectors[i]), name);
	}
	for (int c = 0; c < CLASSES; c++)
		CHECK(!class_respondsToSelector(object_getClass(objects[c]), selectors[c + 1]), "YES");
	long grown = (resident_kib() - before) / 1024;
	CHECK(grown <= 128, "%ld MiB", grown);
	return 0;
}
