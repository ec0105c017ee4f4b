/* The messages that each accessor function sends to the old and the new value. */
#include "root.h"
#include "trace.h"
#include <objc/objc-abi.h>

@interface Value : Root @end
@implementation Value
- (id)retain { note("retain"); return self; }
- (void)release { note("release"); }
- (id)autorelease { note("autorelease"); return self; }
- (id)copyWithZone:(void *) UNUSED zone { note("copy"); return self; }
- (id)mutableCopyWithZone:(void *) UNUSED zone { note("mutableCopy"); return self; }
- (id)copy { return [self copyWithZone:NULL]; }
- (id)mutableCopy { return [self mutableCopyWithZone:NULL]; }
@end

@interface Holder : Root { @public id value; } @end
@implementation Holder @end

typedef void Setter(id, SEL, id, ptrdiff_t);
static const signed char RETAIN = 0, COPY = 1;
static volatile signed char MUTABLE_COPY = 2;

int main(void)
{
	Holder *holder = [Holder new];
	id first = [Value new], second = [Value new];
	SEL any = @selector(value);
	ptrdiff_t offset = (char *)&holder->value - (char *)holder;
	Setter *retaining[] = { objc_setProperty_nonatomic, objc_setProperty_atomic };
	Setter *copying[] = { objc_setProperty_nonatomic_copy, objc_setProperty_atomic_copy };

	for (int atomic = 0; atomic < 2; atomic++) {
		objc_setProperty(holder, any, offset, first, atomic, RETAIN);
		CHECK_TRACE("retain");
		objc_setProperty(holder, any, offset, first, atomic, RETAIN);
		retaining[atomic](holder, any, first, offset);
		CHECK_TRACE("");
		retaining[atomic](holder, any, second, offset);
		CHECK_TRACE("retain release");

		objc_setProperty(holder, any, offset, second, atomic, COPY);
		copying[atomic](holder, any, second, offset);
		objc_setProperty(holder, any, offset, second, atomic, MUTABLE_COPY);
		CHECK_TRACE("copy release copy release mutableCopy release");

		POOL { CHECK_EQ(objc_getProperty(holder, any, offset, atomic), second); }
		CHECK_TRACE(atomic ? "retain autorelease" : "");
		copying[atomic](holder, any, nil, offset);
		CHECK_TRACE("release");
		CHECK_EQ(holder->value, nil);
	}
	return 0;
}
