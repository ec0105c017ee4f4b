/* What source from Apple's platforms expects of the headers, with either kind of prototype. */
// test-needs: apple
// test-link: nsobject
// test-arc: both
// test-case: old-prototypes
// test-case: strict-prototypes
// test-flags: -DOBJC_OLD_DISPATCH_PROTOTYPES=0
#import <objc/NSObject.h>

/* <objc/objc.h> brings these. */
static bool frees(void *memory) { free(memory); return true; }

#import <objc/Protocol.h>
#import <objc/message.h>
#import <objc/objc-auto.h>
#import <objc/runtime.h>

#include "check.h"

#if OBJC_BOOL_IS_BOOL || !OBJC_BOOL_IS_CHAR || !OBJC_GETCLASSHOOK_DEFINED || !defined(OBJC_SUPER)
#  error "a macro is missing"
#endif

typedef OBJC_ENUM(uint8_t, Colour) { RED, GREEN };
typedef OBJC_OPTIONS(uint16_t, Sides) { LEFT = 1, RIGHT = 2 };
OBJC_EXPORT OBJC_COLD void gone(void) OBJC_UNAVAILABLE("it is gone") OBJC_ARM64_UNAVAILABLE;
static void visit(void (^_Nonnull block)(void) OBJC_NOESCAPE) { block(); }

@interface Old : NSObject @end
@implementation Old
- (void)finalize { [super finalize]; }
@end

int main(void)
{
	Category category = NULL;
	EXPECT(!category);
	EXPECT(frees(class_copyIvarList([NSObject class], NULL)));
	objc_zone_t zone = objc_collectableZone();
	EXPECT(!zone);
	EXPECT(sizeof(Colour) == 1 && sizeof(Sides) == 2 && _C_GNUREGISTER == '+');
	enum objc_AssociationPolicy policy = OBJC_ASSOCIATION_COPY;
	EXPECT(policy == 01403 && sizeof policy == sizeof(uintptr_t));

	NSObject *protocol = @protocol(NSObject);
	visit(^{ EXPECT([protocol isKindOfClass:[NSObject class]]); });
	[[Old new] finalize];

#if OBJC_OLD_DISPATCH_PROTOTYPES
	id (*send)(id, SEL, ...) = objc_msgSend;
#else
	void (*send)(void) = objc_msgSend;
#endif
	IMP same = send;
	EXPECT(((Class (*)(id, SEL))(void *)same)([Old class], @selector(superclass)) == [NSObject class]);
	return 0;
}
