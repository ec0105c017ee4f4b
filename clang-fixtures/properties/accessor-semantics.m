/* Setting a retain property to the value it holds keeps the value alive; a copy
 * property copies on every set, even of the same value; an atomic getter's result
 * outlives the next set. Authority: Apple's documentation of declared properties.
 * At offset 0 the accessor functions get and set the object's class.
 * Authority: Apple's runtime. */
#include "root.h"
#include <objc/objc-abi.h>

@interface Value : Root { @public int generation; } @end
@implementation Value
- (id)copyWithZone:(void *)zone { Value *v = [Value new]; v->generation = generation + 1; return v; }
- (id)copy { return [self copyWithZone:NULL]; }
@end

@interface Holder : Root { @public Value *_a, *_b, *_c, *_d; }
@property (atomic, retain) Value *a;
@property (nonatomic, retain) Value *b;
@property (atomic, copy) Value *c;
@property (nonatomic, copy) Value *d;
@end
@implementation Holder
@synthesize a = _a, b = _b, c = _c, d = _d;
@end
@interface Other : Holder @end
@implementation Other @end

int main(void)
{
	Holder *h = [Holder new];
	POOL {
		h.a = [[Value new] autorelease];
		h.b = [[Value new] autorelease];
		h.c = h->_a;
		h.d = h->_a;
	}
	h.a = h->_a;
	h.b = h->_b;
	h.c = h->_c;
	h.d = h->_d;
	CHECK_EQ(live, 5);
	CHECK_EQ(h->_a->generation + h->_b->generation, 0);
	CHECK_EQ(h->_c->generation, 2);
	CHECK_EQ(h->_d->generation, 2);

	POOL {
		Value *old = h.a;
		h.a = h.b = h.c = h.d = nil;
		CHECK_EQ(live, 2);
		CHECK_EQ(old->alive, ALIVE);
	}
	CHECK_EQ(live, 1);

	POOL {
		for (int atomic = 0; atomic < 2; atomic++) {
			Class next = atomic ? [Holder class] : [Other class];
			CHECK_EQ(objc_getProperty(h, @selector(a), 0, atomic), object_getClass(h));
			objc_setProperty(h, @selector(setA:), 0, next, atomic, NO);
			CHECK_EQ(object_getClass(h), next);
		}
	}
	return 0;
}
