// The library claims the features that it has, and no others.
#include <check.h>
#include <objc/capabilities.h>

OBJC_REQUIRE_CAPABILITY(OBJC_CAP_ARC)

int main(void)
{
	for (int feature = -2; feature < 70; feature++) {
		int absent = feature < 0 || feature > OBJC_CAP_TRACING || feature == OBJC_CAP_LOW_MEMORY ||
			feature == OBJC_CAP_TYPE_DEPENDENT_DISPATCH || feature == OBJC_CAP_GARBAGE_COLLECTION;
		if (objc_test_capability(feature) != !absent) FAIL("wrong answer for feature %d", feature);
	}
}
