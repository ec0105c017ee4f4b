/* Every send is traced and counted under every ABI, cached or not, to super too. */
// test-env: OBJC_DIAGNOSTICS='stats,trace=-[Derived *:],trace=Base once'
// test-stderr: : -[Derived add:] to 0x
// test-stderr: : +[Base once] to 0x
// test-stderr: 1000  -[Derived often]
// test-stderr: 1000  -[Base often]
// test-stderr: 7  Derived (112 bytes)
// test-stderr: method caches
#include "root.h"

@interface Base : Root
+ (void)once;
- (void)often;
@end
@implementation Base
+ (void)once {}
- (void)often {}
@end

@interface Derived : Base
- (long)add:(long)number;
@end
@implementation Derived
- (void)often { [super often]; }
- (long)add:(long)number { return number + 1; }
@end

int main(void)
{
	Derived *object = nil;
	for (int i = 0; i < 7; i++) object = [Derived new];
	for (int i = 0; i < 1000; i++) [object often];
	[Base once];
	CHECK_EQ([object add:1], 2);
	return 0;
}
