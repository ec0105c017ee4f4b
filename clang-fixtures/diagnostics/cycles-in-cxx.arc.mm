/* A block that captures C++ objects is understood without running their destructors an extra time,
 * an array ivar owns each element, and C++ frames get readable names. */
// test-matrix: few
// test-env: OBJC_DIAGNOSTICS=leaks,quiet
// test-stderr: retain cycle: Holder.slots -> block -> Holder
// test-stderr: shop::make(int) (
#include "root.h"

/* Volatile, since clang 14 assumes that copying a block changes no variable. */
static volatile int copies;

struct Owner {
	id object;
	explicit Owner(id given) : object(given) { copies++; }
	Owner(const Owner &other) : object(other.object) { copies++; }
	~Owner() { copies--; }
};

@interface Holder : Root { @public id slots[3]; }
@end
@implementation Holder
@end

namespace shop {
NOINLINE void make(int slot)
{
	Holder *holder = [Holder new];
	Owner owner(holder);
	holder->slots[slot] = ^{ return owner.object; };
}
}

int main()
{
	@autoreleasepool { shop::make(2); }
	CHECK_EQ(copies, 1);
	return 0;
}
