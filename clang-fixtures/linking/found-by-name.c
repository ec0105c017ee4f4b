/* pkg-config's flags keep libobjc-nsobject in a program that names none of its symbols. */
// test-link: nsobject
// test-link-flags: -Wl,--as-needed
#include "check.h"
#include <objc/runtime.h>

int main(void)
{
	EXPECT(objc_getClass("NSObject"));
	return 0;
}
