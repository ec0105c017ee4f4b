// Subclasses and categories of the two libraries' classes reach the ivars that the headers declare.
// test-link: nsobject
#include "check.h"
#import <objc/NSObject.h>
#import <objc/NXConstStr.h>

#ifdef __clang__
#  pragma clang diagnostic ignored "-Wdeprecated-objc-isa-usage"
#endif

@interface Old : Object @end
@implementation Old
- (Class)firstWord { return isa; }
@end

@interface New : NSObject @end
@implementation New
- (Class)firstWord { return isa; }
@end

@interface NXConstantString (Filling) @end
@implementation NXConstantString (Filling)
- (void)fill:(char *)text { c_string = text; len = strlen(text); }
@end

int main(void)
{
	EXPECT([[Old new] firstWord] == [Old class]);
	EXPECT([[New new] firstWord] == [New class]);

	NXConstantString *string = [NXConstantString new];
	[string fill:"text"];
	CHECK_STR([string cString], "text");
	CHECK_EQ([string length], 4);
	return 0;
}
