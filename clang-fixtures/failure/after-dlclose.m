/* A plug-in's objects, blocks and selectors outlive dlclose, and opening it again changes nothing. */
// test-needs: blocks
// test-plugin: guest self -DPLUG_IN
#ifdef PLUG_IN
#define ROOT_INTERFACE_ONLY
#endif
#include "root.h"
#include <Block.h>
#include <dlfcn.h>

typedef int (^Counter)(void);

@interface Root (Guest)
+ (int)loads;
- (Counter)newCounter;
- (SEL)ownSelector;
- (void)raise;
@end

#ifdef PLUG_IN
static int loads;

@interface Guest : Root @end
@implementation Guest
+ (void)load { loads++; }
+ (int)loads { return loads; }
- (Counter)newCounter
{
	__block int count = 0;
	return Block_copy(^{ return ++count; });
}
- (SEL)ownSelector { return @selector(knownOnlyToTheGuest); }
- (void)raise { @throw self; }
@end
#else
int main(void)
{
	void *plug_in = dlopen("./guest.so", RTLD_NOW);
	if (!plug_in) FAIL("%s", dlerror());
	Class cls = objc_lookUpClass("Guest");
	Root *guest = [cls new];
	Counter counter = [guest newCounter];
	SEL selector = [guest ownSelector];
	CHECK_EQ(dlclose(plug_in), 0);

	CHECK_EQ(counter(), 1);
	Block_release(counter);
	CHECK_STR(sel_getName(selector), "knownOnlyToTheGuest");
	id caught = nil;
	@try { [guest raise]; } @catch (Root *thrown) { caught = thrown; }
	EXPECT(caught == guest);
	[guest release];
	CHECK_EQ(live, 0);

	EXPECT(dlopen("./guest.so", RTLD_NOW) && objc_lookUpClass("Guest") == cls);
	CHECK_EQ([cls loads], 1);
	return 0;
}
#endif
