/* The child of a fork can use the runtime, whatever the parent's other threads were
 * doing in it at that moment: none of its own locks is left held. (No +initialize is
 * in progress or started here.) Authority: Apple's runtime, which allows its use
 * between fork and exec; POSIX alone does not promise this. */
// test-needs: clang
// test-matrix: few
#include "root.h"
#include "run-threads.h"
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static _Atomic int done;
static char key;

static void use_runtime(void)
{
	id o = [Root new], slot;
	objc_initWeak(&slot, o);
	objc_release(objc_loadWeakRetained(&slot));
	objc_setAssociatedObject(o, &key, o, OBJC_ASSOCIATION_ASSIGN);
	sel_registerName("someName");
	CHECK_EQ(objc_getClass("Root"), object_getClass(o));
	[o release];
	CHECK_EQ(objc_loadWeakRetained(&slot), nil);
	objc_destroyWeak(&slot);
}

static void *body(void *arg)
{
	while (arg && !done) use_runtime();
	for (int i = 0; !arg && i < 100; i++) {
		pid_t child = fork();
		CHECK(child >= 0, "no child");
		if (!child) {
			prctl(PR_SET_PDEATHSIG, SIGKILL); /* A stuck child must not outlive the case. */
			use_runtime();
			_exit(0);
		}
		int status;
		CHECK_EQ(waitpid(child, &status, 0), child);
		CHECK_EQ(status, 0);
	}
	done = 1;
	return NULL;
}

int main(void)
{
	use_runtime();
	run_threads(3, body);
	return 0;
}
