/* A program's own class for string literals can have ordinary instances too. Counting a literal
 * touches no neighbour and never ends it; the other instances are counted as usual. */
// test-flags: -fconstant-string-class=Text
// test-flags(apple): -fno-constant-cfstrings
// test-needs: !gnustep-2
#include "check.h"
#include <objc/objc-arc.h>
#include <objc/runtime.h>

static int deallocations;

__attribute__((objc_root_class))
@interface Text { Class isa; @public const char *c_string; unsigned len; } @end
@implementation Text
- (void)dealloc { deallocations++; object_dispose(self); }
@end

int main(void)
{
	Text *first = (Text *)@"the first literal", *second = (Text *)@"the second literal";
	id weak;
	objc_initWeak(&weak, second);
	for (int i = 0; i < 3; i++) objc_retain(first), objc_retain(second);
	CHECK_EQ(*(volatile unsigned *)&first->len, 17);
	CHECK_EQ(*(volatile unsigned *)&second->len, 18);
	for (int i = 0; i < 3; i++) objc_release(first), objc_release(second);
#ifndef __NEXT_RUNTIME__
	/* Apple's format does not list these literals, so there they need balanced calls. */
	for (int i = 0; i < 3; i++) objc_release(second);
#endif
	CHECK_EQ(objc_loadWeakRetained(&weak), second);
	CHECK_EQ(deallocations, 0);

	id made = class_createInstance(object_getClass(first), 0);
	objc_storeWeak(&weak, made);
	objc_release(made);
	CHECK_EQ(deallocations, 1);
	CHECK_EQ(objc_loadWeakRetained(&weak), nil);
	return 0;
}
