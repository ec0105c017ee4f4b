/* Code of every ABI shares one process: sends, selectors, protocols, categories and exceptions
 * cross between each pair. */
// test-needs: gnustep-1
// test-unit: parts/member.m compiler=gcc -DNAME=FromGcc
// test-unit: parts/member.m abi=gcc -DNAME=GccAbi
// test-unit: parts/member.m abi=gnustep-1.9 -DNAME=Gnustep1
// test-unit: parts/member.m abi=objfw -DNAME=Objfw
// test-unit: parts/member.m abi=gnustep-2.2 compiler=new-clang -DNAME=Gnustep2
// test-unit: parts/member.m abi=macosx-10.15 -DNAME=Apple
// Apple's category names its class by a symbol of its own spelling.
// test-link-flags: -Wl,--defsym=OBJC_CLASS_$_Common=_OBJC_CLASS_Common
// test-link: bfd
#include "check.h"
#include "parts/member.h"
#include <objc/message.h>
#include <objc/runtime.h>

@implementation Common @end

static const char *const names[] = { "FromGcc", "GccAbi", "Gnustep1", "Objfw", "Gnustep2", "Apple" };
enum { MEMBERS = sizeof names / sizeof *names };

static void meet(Class first, Class second)
{
	CHECK_STR([first ask:second], class_getName(second));
	EXPECT(sel_isEqual([first selector], [second selector]));
	EXPECT(protocol_isEqual([first protocol], [second protocol]));
	EXPECT(class_conformsToProtocol(first, [second protocol]));

	id caught = [first catchFrom:second];
	EXPECT(first == second ? caught == first : object_getClass(caught) == second);
	int cleanups = [first cleanups];
	caught = nil;
	@try { [first passThrough:second]; } @catch (id thrown) { caught = thrown; }
	EXPECT(object_getClass(caught) == second);
	CHECK_EQ([first cleanups], cleanups + 1);
}

int main(void)
{
	Class members[MEMBERS];
	for (int i = 0; i < MEMBERS; i++) {
		members[i] = ((Class (*)(id, SEL))(void *)objc_msgSend)(objc_getClass("Common"), sel_registerName(names[i]));
		CHECK_STR([members[i] name], names[i]);
	}
	for (int i = 0; i < MEMBERS; i++)
		for (int j = 0; j < MEMBERS; j++) meet(members[i], members[j]);
	return 0;
}
