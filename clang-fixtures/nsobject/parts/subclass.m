// Defines the class NAME, which reaches NSObject by this unit's symbols.
#import <objc/NSObject.h>

@interface NAME : NSObject @end
@implementation NAME
+ (id)alloc { return [super alloc]; }
- (BOOL)isEqual:(id)other { return [super isEqual:other] && [self superclass] == [NSObject class]; }
@end
