// Tagged pointers, objects without a count, and handlers for a class that was never loaded.
#include "support/faults.h"

__attribute__((objc_root_class))
@interface Uncounted { Class isa; } @end
@implementation Uncounted @end

@interface Small : Fault @end
@implementation Small
- (id)retain { return self; }
- (void)release {}
@end

@interface Missing : Root @end

int main(void)
{
	EXPECT(objc_registerSmallObjectClass_np([Small class], 2));
	id small = (id)(uintptr_t)0x1232, classless = (id)(uintptr_t)0x1236;
	@try { raise_object(small); }
	@catch (Grave *caught) { note("!"); }
	@catch (Fault *caught) { note(caught == small ? "a" : "?"); }
	@try { raise_object(classless); }
	@catch (Root *caught) { note("!"); }
	@catch (id caught) { note(caught == classless ? "b" : "?"); }

	struct { long before; Class isa; } on_stack = {7, objc_getClass("Uncounted")};
	@try { raise_object((id)&on_stack.isa); }
	@catch (Uncounted *caught) { note(on_stack.before == 7 ? "c" : "?"); }
	CHECK_TRACE("abc");

	// Under Apple's ABI this would not link.
#ifndef __NEXT_RUNTIME__
	@try { raise_object(small); } @catch (Missing *caught) { note("!"); } @catch (id caught) { note("d"); }
	CHECK_TRACE("d");
#endif
	return 0;
}
