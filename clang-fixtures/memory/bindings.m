/* With GNUstep's Foundation, a language binding gets libobjc2's shortcuts. Compiled code never does. */
// test-library: binding parts/binding.c
// test-library(gnustep-2): binding parts/binding-helper.m
// test-case: alone
// test-case: foundation
// test-flags: -DFOUNDATION
#include "root.h"

#ifdef FOUNDATION
@interface NSAutoreleasePool : Root @end
@implementation NSAutoreleasePool
- (void)_ARCCompatibleAutoreleasePool {}
@end
enum { HAS_SHORTCUTS = 1 };
#else
enum { HAS_SHORTCUTS = 0 };
#endif

id binding_autorelease(id object), binding_claim(id object);

static int overrides;

@interface Overrider : Root @end
@implementation Overrider
- (id)autorelease { overrides++; return [super autorelease]; }
@end

static unsigned long pending(id object) { return objc_arc_autorelease_count_for_object_np(object); }

static void only_a_binding_skips_an_override(void)
{
	id object = objc_autorelease([Overrider new]);
	CHECK_EQ(overrides, 1);
	binding_autorelease(objc_retain(object));
	CHECK_EQ(overrides, 2 - HAS_SHORTCUTS);
	CHECK_EQ(pending(object), 2);
}

static void only_a_binding_claims_from_afar(Class kind, id (*autorelease)(id))
{
	id object = binding_claim(autorelease([kind new]));
	CHECK_EQ(pending(object), !HAS_SHORTCUTS);
	objc_release(object);

	object = objc_autorelease([kind new]);
	objc_release(objc_retainAutoreleasedReturnValue(object));
	CHECK_EQ(pending(object), 1);
}

static void an_outer_pool_keeps_its_object(void)
{
	id object = objc_autorelease([Root new]);
	POOL { objc_release(binding_claim(object)); }
	CHECK_EQ(pending(object), 1);
}

int main(void)
{
	POOL {
		only_a_binding_skips_an_override();
		only_a_binding_claims_from_afar([Root class], binding_autorelease);
		only_a_binding_claims_from_afar([Root class], objc_autoreleaseReturnValue);
		only_a_binding_claims_from_afar([Overrider class], binding_autorelease);
		an_outer_pool_keeps_its_object();
	}
	CHECK_EQ(live, 0);
	return 0;
}
