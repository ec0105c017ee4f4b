/* Calls the ARC functions as a language binding does: by hand, from an image with no Objective-C. */
#include <objc/objc-arc.h>

static volatile int calls;

id binding_autorelease(id object)
{
	id result = objc_autorelease(object);
	calls++;
	return result;
}

id binding_claim(id object)
{
	id result = objc_retainAutoreleasedReturnValue(object);
	calls++;
	return result;
}
