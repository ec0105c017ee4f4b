/* For a message that the receiver lacks, objc_proxy_lookup may name another
 * receiver, or add the method and name the same one. Failing that, the function
 * from __objc_msg_forward2 runs with the original arguments. Neither answer is
 * remembered for other receivers, and a hook may throw.
 * Authority: the documentation in <objc/hooks.h>. */
#include "root.h"
#include <objc/hooks.h>

typedef struct { long a, b, c, d; } Big;
@interface Root (Missing)
- (Big)big:(long)x;
- (double)scale:(double)x by:(int)n;
- (int)lazy;
- (void)unknown;
@end

@interface Target : Root { @public long tag; } @end
@implementation Target
- (Big)big:(long)x { return (Big){ tag, x, 3, 4 }; }
@end
@interface Proxy : Root { @public id target; } @end
@implementation Proxy @end

static int resolved;
static int seven(id self UNUSED, SEL _cmd UNUSED) { return 7; }
static double scale(id self UNUSED, SEL _cmd UNUSED, double x, int n) { return x * n; }
static int named(SEL s, const char *name) { return !strcmp(sel_getName(s), name); }

static id redirect(id receiver, SEL s)
{
	if (named(s, "big:")) return ((Proxy *)receiver)->target;
	if (!named(s, "lazy")) return nil;
	resolved++;
	class_addMethod(object_getClass(receiver), s, (IMP)(void *)seven, "i16@0:8");
	return receiver;
}

static IMP forward(id receiver, SEL s)
{
	if (named(s, "scale:by:")) return (IMP)(void *)scale;
	@throw receiver;
}

int main(void)
{
	objc_proxy_lookup = redirect;
	__objc_msg_forward2 = forward;
	Proxy *p = nil;
	for (long i = 1; i < 5; i++) {
		Target *t = [Target new];
		t->tag = i;
		p = [Proxy new];
		p->target = t;
		Big b = [p big:-i];
		CHECK(b.a == i && b.b == -i && b.d == 4, "%ld %ld %ld", b.a, b.b, b.d);
		CHECK_EQ([p scale:2.5 by:4], 10);
		CHECK_EQ([p lazy], 7);
	}
	CHECK_EQ(resolved, 1);
	CHECK(!class_respondsToSelector([Proxy class], @selector(scale:by:)), "YES");
	id caught = nil;
	@try { [p unknown]; } @catch (id e) { caught = e; }
	CHECK_EQ(caught, p);
	return 0;
}
