/* A class with its own -retain, -release or -autorelease gets the messages, also when it gains
 * them after its objects are in use. */
#include "root.h"
#include "trace.h"

@interface Custom : Root @end
@implementation Custom
- (id)retain { note("retain"); return objc_retain_fast_np(self); }
- (void)release { note("release"); objc_release_fast_np(self); }
- (id)autorelease { note("autorelease"); return self; }
@end
@interface CustomHeir : Custom @end
@implementation CustomHeir @end

@interface Late : Root @end
@implementation Late @end
@interface LateHeir : Late @end
@implementation LateHeir @end

static void late_release(id self, SEL _cmd UNUSED) { note("late"); objc_release_fast_np(self); }

int main(void)
{
	id object = [CustomHeir new], weak;
	objc_initWeak(&weak, object);
	POOL { objc_release(objc_autorelease(objc_retain(object))); }
	CHECK_TRACE("retain autorelease release");
	objc_release(objc_loadWeakRetained(&weak));
	CHECK_TRACE("retain release");
	objc_release(object);
	CHECK_TRACE("release");
	CHECK_EQ(objc_loadWeakRetained(&weak), nil);

	object = [LateHeir new];
	objc_release(objc_retain(object));
	class_addMethod([Late class], @selector(release), (IMP)(void *)late_release, "v16@0:8");
	objc_release(object);
	CHECK_TRACE("late");
	CHECK_EQ(live, 0);
	return 0;
}
