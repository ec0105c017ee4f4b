/* Stands before the runtime in a link, and counts the calls that reach the runtime's library. */
#define _GNU_SOURCE
#include <dlfcn.h>

long library_sends, library_retains, library_releases, library_returns, library_claims;

/* The jump leaves the return address alone, which the hand-off reads. No counted call has more arguments. */
#define COUNT(function, counter) \
	void *function(void *first, void *second) \
	{ \
		static void *(*next)(void *, void *); \
		if (!next) next = (void *(*)(void *, void *))dlsym(RTLD_NEXT, #function); \
		counter++; \
		__attribute__((musttail)) return next(first, second); \
	}

COUNT(objc_msgSend, library_sends)
COUNT(objc_msgSendSuper2, library_sends)
COUNT(objc_msg_lookup, library_sends)
COUNT(objc_msg_lookup_super, library_sends)
COUNT(objc_retain, library_retains)
COUNT(objc_release, library_releases)
COUNT(objc_autoreleaseReturnValue, library_returns)
COUNT(objc_retainAutoreleasedReturnValue, library_claims)
