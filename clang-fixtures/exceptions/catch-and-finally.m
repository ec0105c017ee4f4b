// The first @catch whose class matches takes an exception, @finally runs on every way out, and
// `@throw;` rethrows the right one. Each thread has its own, and none leaves anything behind.
#include "support/faults.h"

static Root *grave, *fault;

static void first_match_wins(void)
{
	@try { raise_object(grave); }
	@catch (Unrelated *caught) { note("!"); }
	@catch (Fault *caught) { note(caught == grave ? "a" : "?"); }
	@catch (id caught) { note("!"); }
	@try { raise_object(fault); } @catch (Grave *caught) { note("!"); } @catch (...) { note("b"); }
	CHECK_TRACE("ab");
}

NOINLINE static void rethrow_after_another(void)
{
	@try { raise_object(grave); }
	@catch (Fault *outer) {
		@try { raise_object(fault); } @catch (id inner) { note("a"); }
		@try { @throw; } @catch (Grave *again) { note("b"); }
		@throw;
	}
	@finally { note("c"); }
}

static void nested_handlers(void)
{
	@try { rethrow_after_another(); } @catch (id caught) { CHECK_EQ(caught, grave); }
	@try {
		@try { raise_object(grave); } @catch (id caught) { raise_object(fault); } @finally { note("d"); }
	} @catch (id caught) { CHECK_EQ(caught, fault); }
	@try {
		@try { raise_object(grave); } @catch (...) { @throw; }
	} @catch (Grave *caught) { note("e"); }
	CHECK_TRACE("abcde");
}

static int return_from_handler(void)
{
	@try { raise_object(grave); } @catch (...) { return 5; } @finally { note("a"); }
	return 0;
}

static void count_cleanup(UNUSED int *variable) { note("c"); }

NOINLINE static void clean_up_only(void)
{
	__attribute__((cleanup(count_cleanup))) UNUSED int variable = 0;
	@try { raise_object(grave); }
	@catch (Unrelated *caught) { note("!"); }
}

static void ways_out(void)
{
	CHECK_EQ(return_from_handler(), 5);
	@try {
		@try { raise_object(grave); }
		@finally { @try { raise_object(fault); } @catch (id inner) { note("b"); } }
	} @catch (id caught) { CHECK_EQ(caught, grave); }
	@try { clean_up_only(); } @catch (Grave *caught) { note("d"); }
	CHECK_TRACE("abcd");
}

static void nil_is_only_an_id(void)
{
	@try { raise_object(nil); }
	@catch (Root *caught) { note("!"); }
	@catch (id caught) { note(caught ? "?" : "a"); }
	@try {
		@try { raise_object(nil); } @finally { note("b"); }
	} @catch (...) { note("c"); }
	CHECK_TRACE("abc");
}

static void a_class_is_an_instance_of_its_root(void)
{
	@try { raise_object([Grave class]); }
	@catch (Grave *caught) { note("!"); }
	@catch (Root *caught) { note(caught == (id)[Grave class] ? "a" : "?"); }
	CHECK_TRACE("a");
}

static void everything(void)
{
	first_match_wins();
	nested_handlers();
	ways_out();
	nil_is_only_an_id();
	a_class_is_an_instance_of_its_root();
}

static void *repeat(UNUSED void *argument)
{
	for (int i = 0; i < 200; i++) everything();
	return NULL;
}

int main(void)
{
	grave = [Grave new];
	fault = [Fault new];
	check_no_leak(everything);

	pthread_t threads[3];
	for (int i = 0; i < 3; i++) CHECK_EQ(pthread_create(&threads[i], NULL, repeat, NULL), 0);
	for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
	CHECK_EQ(grave->owners, 1);
	CHECK_EQ(fault->owners, 1);

	@try { @synchronized (grave) { raise_object(fault); } } @catch (id caught) { note("a"); }
	CHECK_TRACE("a");
	check_unlocked(grave);
	return 0;
}
