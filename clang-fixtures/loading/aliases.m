/* @compatibility_alias gives a class a second name, which the runtime knows wherever the compiler
 * records it. */
// test-needs: clang !apple
// test-arc: both
#include "root.h"

@interface Original : Root @end
@implementation Original @end
@compatibility_alias Nickname Original;

int main(void)
{
	EXPECT([Nickname class] == [Original class]);
	EXPECT((Class)objc_getClass("Nickname") == [Original class]);
	CHECK_STR(class_getName([Nickname class]), "Original");
	return 0;
}
