/* Compiled twice: gcc makes the class, and clang the ARC code that uses its ivar. */
#import <Foundation/Foundation.h>

@interface Base : NSObject { @public int value; } @end

#ifndef __clang__
@implementation Base
- (id)init
{
	self = [super init];
	value = 42;
	return self;
}
@end
#else
static int seen_in_load;

@interface Derived : Base @end
@implementation Derived
+ (void)load { seen_in_load = ((Base *)[self new])->value; }
@end

int main(void) { return seen_in_load != 42 || [Base new]->value != 42; }
#endif
