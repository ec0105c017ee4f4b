/* The superclass as it really is: bigger than its subclass was told, and ending in padding. */
#define ROOT_INTERFACE_ONLY
#include "root.h"

@interface Grown : Root { char known; long added[5]; char last; } @end
@implementation Grown
- (void)fill { known = last = 0x55; memset(added, 0x55, sizeof added); }
- (BOOL)isIntact
{
	return known == 0x55 && last == 0x55 && added[0] == 0x5555555555555555 && added[4] == added[0];
}
@end
