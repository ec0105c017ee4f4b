// A plug-in with a few classes. VERSION tells two builds of it apart.
#include <objc/runtime.h>

@protocol Round
@end

OBJC_ROOT_CLASS
@interface Shape {
	Class isa;
}
@end
@implementation Shape
+ (long)version { return VERSION; }
@end

@interface ShapeCircle : Shape <Round>
@end
@implementation ShapeCircle
@end

@interface Square : Shape
@end
@implementation Square
@end

@implementation Square (Corners)
+ (long)corners { return 4; }
@end
