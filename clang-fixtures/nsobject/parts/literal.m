// Defines the function NAME, which returns a literal in this unit's layout.
#import <objc/NSObject.h>

NSString *NAME(void) { return @"the same téxt"; }
