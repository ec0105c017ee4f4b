/* In GCC's dialect an unanswered message goes to -forward::, or else to -doesNotRecognize:. */
// test-needs: gcc-abi
#include "parts/base.h"
#include "results.h"
#include "trace.h"

@interface Base (Absent)
- (id)ping;
- (void)refuse;
- (long)sum:(long)a :(long)b :(long)c :(long)d :(long)e :(long)f :(long)g :(long)h;
- (double)mix:(double)a :(int)b :(float)c :(double)d :(double)e :(double)f :(double)g :(double)h :(double)i;
- (Words)words:(long)seed;
- (Point)point:(double)seed;
- (Floats)floats:(float)seed;
- (Big)big:(long)seed;
@end

@interface Strict : Base @end
@implementation Strict
- (id)doesNotRecognize:(SEL)name
{
	note("refused");
	note(sel_getName(name));
	return nil;
}
@end

@interface Relay : Strict @end
@implementation Relay
- (void *)forward:(SEL)name :(void *)frame
{
	EXPECT(frame && sel_getTypeEncoding(name));
	CHECK_STR(sel_getName(_cmd), "forward::");
	if (sel_isEqual(name, @selector(refuse))) @throw self;
	note(sel_getName(name));
	return NULL;
}
@end

static void order_of_methods(void)
{
	EXPECT(![[Relay make] ping]);
	CHECK_TRACE("ping");
	EXPECT(![[Strict make] ping]);
	CHECK_TRACE("refused ping");
	id relay = [Relay make];
	@try {
		[relay refuse];
		FAIL("nothing was thrown");
	} @catch (id thrown) {
		EXPECT(thrown == relay);
	}
}

static id hooked(id self, SEL name UNUSED) { return self; }
static IMP hook(id receiver UNUSED, SEL name UNUSED) { return AS_IMP(hooked); }

static void hooks_come_first(void)
{
	__objc_msg_forward2 = hook;
	id relay = [Relay make];
	EXPECT([relay ping] == relay);
	CHECK_TRACE("");
	__objc_msg_forward2 = NULL;
}

/* Only gcc has the builtins that take a frame. */
#ifndef __clang__
@interface Worker : Base @end
@implementation Worker
- (long)sum:(long)a :(long)b :(long)c :(long)d :(long)e :(long)f :(long)g :(long)h
{
	return ((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + g) * 10 + h;
}
- (double)mix:(double)a :(int)b :(float)c :(double)d :(double)e :(double)f :(double)g :(double)h :(double)i
{
	return (((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + g) * 10 + h) * 10 + i;
}
- (Words)words:(long)seed { return (Words){ seed, -seed }; }
- (Point)point:(double)seed { return (Point){ seed, -seed }; }
- (Floats)floats:(float)seed { return (Floats){ { seed, 0, 0, -seed } }; }
- (Big)big:(long)seed { return (Big){ { seed, 0, 0, 0, 0, -seed } }; }
@end

@interface Applier : Base @end
@implementation Applier
- (void *)forward:(SEL)name :(void *)frame
{
	void (*method)() = (void (*)(void))class_getMethodImplementation(objc_getClass("Worker"), name);
	return __builtin_apply(method, frame, 32);
}
@end

static void frames_and_results(void)
{
	Applier *applier = [Applier make];
	CHECK_EQ([applier sum:1 :2 :3 :4 :5 :6 :7 :8], 12345678);
	EXPECT([applier mix:1 :2 :3 :4 :5 :6 :7 :8 :9] == 123456789);
	Words words = [applier words:3];
	EXPECT(words.a == 3 && words.b == -3);
	Point point = [applier point:4];
	EXPECT(point.x == 4 && point.y == -4);
	Floats floats = [applier floats:5];
	EXPECT(floats.part[0] == 5 && floats.part[3] == -5);
	Big big = [applier big:6];
	EXPECT(big.part[0] == 6 && big.part[5] == -6);
}
#endif

int main(void)
{
	order_of_methods();
	hooks_come_first();
#ifndef __clang__
	frames_and_results();
#endif
	return 0;
}
