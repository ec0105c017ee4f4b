// A parent and a child that are never freed. docs/diagnostics.md shows how to find out why.
// With -DMENDED they are.
#import <objc/NSObject.h>
#include <stdio.h>

@interface Child : NSObject
@property(copy) void (^callback)(void);
@end

@implementation Child
@end

@interface Parent : NSObject
@property(strong) Child *child;
@end

@implementation Parent
- (void)adoptChild {
    Child *child = [Child new];
#ifdef MENDED
    __weak Parent *weakSelf = self;
    child.callback = ^{ [weakSelf childDidCall]; };
#else
    child.callback = ^{ [self childDidCall]; };
#endif
    self.child = child;
}

- (void)childDidCall { puts("the child called"); }
- (void)dealloc { puts("the parent is freed"); }
@end

int main(void) {
    @autoreleasepool {
        Parent *parent = [Parent new];
        [parent adoptChild];
        parent.child.callback();
    }
    return 0;
}
