/* The stack can be walked from user code that a messenger's slow path calls, back to the sender,
 * also through frames whose return addresses are signed. */
// test-arc: both
// test-case: plain
// test-case: branch-protection
// test-needs: aarch64
// test-flags: -mbranch-protection=standard
#include "results.h"
#include "root.h"
#include <unwind.h>

static void *outer_return;
static int walks;

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *unused UNUSED)
{
	if ((void *)_Unwind_GetIP(context) == outer_return) walks++;
	return _URC_NO_REASON;
}

@interface Walker : Root @end
@implementation Walker
+ (void)initialize { _Unwind_Backtrace(visit, NULL); }
+ (BOOL)resolveClassMethod:(SEL) UNUSED selector { @throw self; }
+ (long)number { return 1; }
+ (Big)big { return (Big){ { 2 } }; }
+ (long double)extended { return 3; }
@end
@interface Walker (Missing)
+ (void)missing;
@end
@interface ForStruct : Walker @end
@implementation ForStruct @end
@interface ForFloat : Walker @end
@implementation ForFloat @end

NOINLINE static void send_all(void)
{
	outer_return = __builtin_extract_return_addr(__builtin_return_address(0));
#ifdef __aarch64__
	/* Clears the signature. */
	outer_return = (void *)((uintptr_t)outer_return & ((1UL << 48) - 1));
#endif
	CHECK_EQ([Walker number] + [ForStruct big].part[0] + [ForFloat extended], 6);
}

int main(void)
{
	send_all();
	CHECK_EQ(walks, 3);
	int caught = 0;
	@try { [Walker missing]; } @catch (id thrown) { caught = thrown == [Walker class]; }
	EXPECT(caught);
	return 0;
}
