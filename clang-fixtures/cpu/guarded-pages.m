/* With branch target identification enforced on a library's pages, its methods, blocks and handlers
 * are still reached: from the cache, the slow path, a block's trampoline and the unwinder. */
// clang 19 gives no landing pad to the constructor that it emits for the GNU ABIs.
// test-needs: aarch64 non-fragile old-clang|apple
// test-flags: -mbranch-protection=standard
// test-library: guarded self -DGUARDED
// A library is guarded only if each of its objects asks for that, which Debian's start files do not.
// test-library-flags: -nostartfiles -Wl,-z,force-bti
// test-link: bfd
#ifdef GUARDED
#define ROOT_INTERFACE_ONLY
#endif
#include "results.h"
#include "root.h"

long use_guarded_code(void);
void unpadded(void);

#ifdef GUARDED
__asm__(".text\n.globl unpadded\n.type unpadded, %function\nunpadded: nop\nret");

@interface Guarded : Root @end
@implementation Guarded
- (long)number { return 1; }
- (Big)big { return (Big){ { 2 } }; }
- (long)caught
{
	@try { @throw self; } @catch (Guarded *thrown) { return 4; }
}
@end

@interface Heir : Guarded @end
@implementation Heir
- (long)number { return [super number]; }
@end

@interface Guarded (Added)
- (long)added;
@end

long use_guarded_code(void)
{
	class_addMethod([Guarded class], @selector(added), imp_implementationWithBlock(^{ return 8L; }), "q16@0:8");
	Heir *object = [Heir new];
	long sum = 0;
	for (int i = 0; i < 2; i++) sum += [object number] + [object big].part[0] + [object caught] + [object added];
	[object release];
	return sum;
}
#else
#include <setjmp.h>
#include <signal.h>

static sigjmp_buf trapped;
static void on_trap(int signal UNUSED) { siglongjmp(trapped, 1); }

int main(void)
{
	signal(SIGILL, on_trap);
	if (!sigsetjmp(trapped, 1)) {
		unpadded();
		SKIP("this CPU does not enforce landing pads");
	}
	signal(SIGILL, SIG_DFL);
	CHECK_EQ(use_guarded_code(), 30);
	return 0;
}
#endif
