// A program without C++ throws, then loads a C++ library, even in the middle of a handler.
// test-skip(asan): AddressSanitizer defines __cxa_throw from the start
// test-needs: clang
// test-matrix: few
// test-case: local
// test-plugin: cxx parts/cxx.cc
// test-case: global
// test-plugin: cxx parts/cxx.cc
// test-case: local-libc++
// test-needs: libc++
// test-plugin: cxx parts/cxx.cc -stdlib=libc++
// test-library-flags: -stdlib=libc++
#include <dlfcn.h>

#include "parts/cxx.h"
#include "support/faults.h"

static void *plugin;
#define LATE(function) ((__typeof__(&function))dlsym(plugin, #function))

static Root *grave;

static void throw_grave(void) { raise_object(grave); }
static void catch_grave_in_cxx(void) { CHECK_EQ(LATE(cxx_catch)(throw_grave), -1); }

static void pass_value(void)
{
	@try { LATE(cxx_throw)(7); } @catch (id caught) { note("!"); }
}

int main(UNUSED int count, char **arguments)
{
	EXPECT(!dlsym(RTLD_DEFAULT, "__cxa_throw"));
	grave = [Grave new];
	@try {
		@try { throw_grave(); } @catch (Grave *caught) {
			plugin = dlopen("./cxx.so", RTLD_NOW | (strcmp(arguments[1], "global") ? RTLD_LOCAL : RTLD_GLOBAL));
			EXPECT(plugin);
			catch_grave_in_cxx();
			@throw;
		}
	} @catch (Grave *caught) { note("a"); }
	CHECK_EQ(LATE(cxx_in_flight)(), 0);

	int in_flight = -1;
	@try { LATE(cxx_guard)(throw_grave, &in_flight); } @catch (Grave *caught) { note("b"); }
	CHECK_EQ(in_flight, 1);
	LATE(cxx_call_in_handler)(catch_grave_in_cxx);
	LATE(cxx_keep)(throw_grave);
	CHECK_EQ(LATE(cxx_catch)(LATE(cxx_rethrow_kept)), -1);
	CHECK_EQ(LATE(cxx_catch)(pass_value), 7);
	CHECK_TRACE("ab");
	CHECK_EQ(LATE(cxx_in_flight)(), 0);
	CHECK_EQ(LATE(cxx_values_alive)(), 0);
	CHECK_EQ(grave->owners, 1);

	CHECK_EQ(dlclose(plugin), 0);
	@try { throw_grave(); } @catch (Grave *caught) { note("c"); }
	CHECK_TRACE("c");
	return 0;
}
