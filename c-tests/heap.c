// The runtime's heap: what objects cost, and that memory is reused and given back.
// test-skip(checked|diagnosed): the checker has its own use for memory
// test-case: sizes
// test-case: footprint
// test-skip(emulated): qemu's own memory is counted too
// test-case: peak
// test-skip(emulated): qemu's own memory is counted too
// test-case: other-threads
// test-skip(emulated): qemu's own memory is counted too
// test-case: large
// test-skip(emulated): qemu's own memory is counted too
// test-case: address-limit
// test-skip(emulated): qemu ignores the limit
// test-case: blocked
// test-case: stale-references
// test-case: signals
// test-case: setting
// test-env: OBJC_HEAP=malloc
// test-case: bad-setting
// test-env: OBJC_HEAP=mallco
// test-exit: abort
// test-stderr: libobjc: OBJC_HEAP is "mallco", but it must be "malloc" or "runtime"
#include "support/objects.h"
#include <malloc.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>

enum { MANY = 1000000, MIB = 1 << 20 };

static id objects[MANY];

static long memory_field(int index)
{
	long pages[2];
	FILE *statm = fopen("/proc/self/statm", "r");
	EXPECT(statm && fscanf(statm, "%ld %ld", &pages[0], &pages[1]) == 2);
	fclose(statm);
	return pages[index] * sysconf(_SC_PAGESIZE);
}

static long mapped(void) { return memory_field(0); }
static long resident(void) { return memory_field(1); }

static void make(long count, size_t size)
{
	Class cls = root_class();
	for (long i = 0; i < count; i++) EXPECT(objects[i] = class_createInstance(cls, size - sizeof(Class)));
}

static void release(long count) { for (long i = 0; i < count; i++) objc_release(objects[i]); }

static void sizes(void)
{
	for (size_t size = 8; size < 10000; size += size < 600 ? 1 : 61) {
		make(40, size);
		for (int i = 0; i < 40; i++) {
			CHECK_EQ((uintptr_t)objects[i] % 16, 0);
			for (size_t at = sizeof(Class); at < size; at++) CHECK_EQ(((char *)objects[i])[at]--, 0);
		}
		for (int i = 0; i < 40; i++) CHECK_OWNERS(objects[i], 1);
		release(40);
	}
}

static void footprint(void)
{
	for (size_t size = 16; size <= 256; size += 8) {
		long before = resident(), slot = (size + 8 + 15) / 16 * 16;
		make(MANY / 20, size);
		EXPECT(resident() - before < MANY / 20 * slot + MIB / 2);
	}
}

static void peak(void)
{
	long before = resident();
	for (int is_weak = 0; is_weak < 2; is_weak++) {
		make(MANY, 100);
		id weak = nil;
		for (long i = 0; is_weak && i < MANY; i++) objc_storeWeak(&weak, objects[i]);
		release(MANY);
		EXPECT(resident() - before < 6 * MIB);
	}
}

static pthread_barrier_t turn;

static void *release_each_batch(UNUSED void *unused)
{
	for (;;) {
		pthread_barrier_wait(&turn);
		release(10000);
		pthread_barrier_wait(&turn);
	}
	return NULL;
}

static void *use_every_size(void *stays)
{
	for (size_t size = 8; size < 256; size += 16) make(2000, size), release(2000);
	if (stays) pthread_barrier_wait(&turn), pause();
	return NULL;
}

static void other_threads(void)
{
	pthread_t thread;
	long before = resident();
	for (int i = 0; i < 500; i++) run_in_thread(use_every_size, NULL);
	EXPECT(resident() - before < 6 * MIB);

	pthread_barrier_init(&turn, NULL, 2);
	for (int i = 0; i < 100; i++) {
		CHECK_EQ(pthread_create(&thread, NULL, use_every_size, &turn), 0);
		pthread_barrier_wait(&turn);
	}
	EXPECT(resident() - before < 20 * MIB);

	before = resident();
	CHECK_EQ(pthread_create(&thread, NULL, release_each_batch, NULL), 0);
	for (int i = 0; i < 300; i++) make(10000, 64), pthread_barrier_wait(&turn), pthread_barrier_wait(&turn);
	EXPECT(resident() - before < 4 * MIB);
}

static void large(void)
{
	Class aligned = objc_allocateClassPair(root_class(), "Aligned", 0);
	EXPECT(class_addIvar(aligned, "buffer", MIB, 6, "[1048576c]"));
	objc_registerClassPair(aligned);
	long before = resident();
	make(200, MIB);
	for (int i = 200; i < 400; i++) CHECK_EQ((uintptr_t)(objects[i] = new_instance(aligned)) % 64, 0);
	EXPECT(resident() - before < 40 * MIB);
	release(400);
	CHECK_EQ(deallocated, 400);
}

// The heap reserves nothing, hands its slabs from one size to another, and fails gently.
static void address_limit(void)
{
	rlim_t limit = mapped() + 32 * MIB;
	EXPECT(limit < 256 * MIB && !setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit}));
	free(malloc(16 * MIB));
	for (size_t size = 24; size < 500; size += 48) make(24 * MIB / (size + 8), size), release(24 * MIB / (size + 8));
	long count = 0;
	while ((objects[count] = class_createInstance(root_class(), 200))) count++;
	release(count);
	make(count / 2, 200);
}

// Something else is mapped where the heap would grow.
static void blocked(void)
{
	char *wall = (char *)(((uintptr_t)new_object() + MIB) & -(uintptr_t)MIB) + MIB;
	CHECK_EQ(mmap(wall, MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), wall);
	make(MANY / 10, 100);
	id weak;
	objc_initWeak(&weak, objects[MANY / 10 - 1]);
	release(MANY / 10);
	EXPECT(deallocated == MANY / 10 && !objc_loadWeakRetained(&weak));
}

// Their memory goes back to the system, and is then asked for at this size and at others.
static void stale_references(void)
{
	enum { COUNT = MANY / 5 };
	static id weak[COUNT];
	make(COUNT, 56);
	for (long i = 0; i < COUNT; i++) objc_initWeak(&weak[i], objects[i]);
	for (size_t size = 24; size < 100; size += 16) {
		release(COUNT);
		make(COUNT, size);
		for (long i = 0; i < COUNT; i++) {
			id other, copy;
			objc_initWeak(&other, objects[i]);
			objc_copyWeak(&copy, &weak[i]);
			EXPECT(!objc_loadWeakRetained(&copy));
		}
	}
}

static volatile int handled;
static void retain_in_handler(UNUSED int number) { if (handled < 2000) objc_retain(objects[0]), handled++; }

static void signals(void)
{
	make(1, 8);
	id weak;
	objc_initWeak(&weak, objects[0]);
	objc_release(objc_retain(objects[0]));
	signal(SIGALRM, retain_in_handler);
	setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
	while (handled < 2000) objc_release(objc_retain(objects[0])), objc_release(objc_loadWeakRetained(&weak));
	CHECK_OWNERS(objects[0], 2001);
}

static void setting(void)
{
	size_t before = mallinfo2().uordblks;
	make(1000, 400);
	EXPECT(mallinfo2().uordblks - before >= 400 * 1000 && malloc_usable_size(objects[0]) >= 400);
	release(1000);
	CHECK_EQ(deallocated, 1000);
}

int main(UNUSED int argc, char **argv)
{
	const struct { const char *name; void (*run)(void); } cases[] = {
		{"sizes", sizes}, {"footprint", footprint}, {"peak", peak}, {"other-threads", other_threads}, {"large", large},
		{"address-limit", address_limit}, {"blocked", blocked}, {"stale-references", stale_references},
		{"signals", signals}, {"setting", setting},
	};
	memset(objects, 0, sizeof objects);
	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
		if (!strcmp(argv[1], cases[i].name)) return cases[i].run(), 0;
	FAIL("no case is named %s", argv[1]);
}
