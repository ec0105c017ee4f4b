/* Overrides of -allowsWeakReference and -retainWeakReference are asked, also when they come late. */
// test-link: nsobject
#include "check.h"
#include <objc/NSObject.h>
#include <objc/objc-internal.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

static int refuses_stores, refuses_loads, stores, loads;

@interface Choosy : NSObject @end
@implementation Choosy
- (BOOL)allowsWeakReference { stores++; return !refuses_stores && [super allowsWeakReference]; }
- (BOOL)retainWeakReference { loads++; return !refuses_loads && [super retainWeakReference]; }
- (void)dealloc
{
	EXPECT(![super allowsWeakReference] && ![super retainWeakReference] && !_objc_rootTryRetain(self));
	[super dealloc];
}
@end

static BOOL refuse(id self UNUSED, SEL _cmd UNUSED) { return NO; }

int main(void)
{
	id weak = nil, object = [Choosy new];
	CHECK_EQ(objc_storeWeak(&weak, object), object);
	CHECK_EQ(objc_loadWeakRetained(&weak), object);
	CHECK_EQ([object retainCount], 2);
	refuses_loads = 1;
	CHECK_EQ(objc_loadWeakRetained(&weak), nil);
	refuses_loads = 0;
	CHECK_EQ(objc_loadWeakRetained(&weak), object);
	CHECK_EQ([object retainCount], 3);
	refuses_stores = 1;
	CHECK_EQ(objc_storeWeak(&weak, object), nil);
	CHECK_EQ(objc_loadWeakRetained(&weak), nil);
	EXPECT(stores == 2 && loads == 3);
	for (int i = 0; i < 3; i++) [object release];

	object = [NSObject new];
	objc_storeWeak(&weak, object);
	method_setImplementation(class_getInstanceMethod([NSObject class], @selector(retainWeakReference)), (IMP)(void *)refuse);
	CHECK_EQ(objc_loadWeakRetained(&weak), nil);
	CHECK_EQ([object retainCount], 1);
	[object release];
	return 0;
}
