/* More threads than cores use every part of the runtime on shared objects and classes.
 * STRESS_SEED fixes which steps each thread takes, and STRESS_STEPS how many. */
// test-needs: blocks non-fragile !objfw
// test-matrix: few
// test-flags: -Wno-objc-protocol-method-implementation -Wno-deprecated-declarations
// test-unit: parts/ledger.m
// test-unit: parts/classes.m
// test-unit: parts/objects.m
// test-plugin: plug-in-1 parts/plug-in.m -DNUMBER=1
// test-plugin: plug-in-2 parts/plug-in.m -DNUMBER=2
// test-plugin: plug-in-3 parts/plug-in.m -DNUMBER=3
// test-env(emulated|checked): STRESS_STEPS=4000
#include "parts/stress.h"
#include "run-threads.h"
#include <sys/wait.h>

/* Each wave has new threads, so that threads also end during a run. */
enum { WAVES = 4, MOST_OBJECTS_IN_A_STEP = 4, STEPS_IN_A_CHILD = 200, CHILD_SECONDS = 120 };

static void fork_and_carry_on(void);

/* A forked child avoids the steps that could wait for a thread of its parent. */
enum Place { ANYWHERE, PARENT };
static const struct Step { void (*run)(void); long weight; enum Place place; } steps[] = {
	{ store_weak, 2000, ANYWHERE },
	{ load_weak, 2000, ANYWHERE },
	{ copy_weak, 500, ANYWHERE },
	{ associate, 800, ANYWHERE },
	{ read_association, 800, ANYWHERE },
	{ write_properties, 800, ANYWHERE },
	{ read_properties, 800, ANYWHERE },
	{ share_block, 500, ANYWHERE },
	{ call_block, 500, ANYWHERE },
	{ register_selector, 200, ANYWHERE },
	{ give_object_a_method, 100, ANYWHERE },
	{ use_private_class, 100, ANYWHERE },
	{ send_shared, 3000, PARENT },
	{ swizzle, 500, PARENT },
	{ publish_class, 20, PARENT },
	{ use_published_class, 500, PARENT },
	{ synchronize, 800, PARENT },
	{ throw_through_monitor, 100, PARENT },
	{ load_plug_in, 1, PARENT },
	{ fork_and_carry_on, 1, PARENT },
};

_Thread_local long worker;
static _Thread_local uint64_t random_state;
static long seed, steps_per_thread, wave, total_weight;
static atomic_long forks;

long random_below(long limit)
{
	random_state = random_state * 6364136223846793005u + 1442695040888963407u;
	return (random_state >> 33) % limit;
}

static const struct Step *any_step(void)
{
	const struct Step *step = steps;
	for (long ticket = random_below(total_weight); ticket >= step->weight; step++) ticket -= step->weight;
	return step;
}

static void take_steps(long count, enum Place place)
{
	while (count-- > 0) {
		const struct Step *step = any_step();
		@autoreleasepool {
			if (step->place <= place) step->run();
		}
	}
}

static void fork_and_carry_on(void)
{
	pid_t child = fork();
	EXPECT(child >= 0);
	if (child == 0) {
		alarm(CHILD_SECONDS);
		take_steps(STEPS_IN_A_CHILD, ANYWHERE);
		_exit(0);
	}
	int status;
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK_EQ(status, 0);
	atomic_fetch_add_explicit(&forks, 1, memory_order_relaxed);
}

static void *work(void *number)
{
	worker = (long)number;
	random_state = ((seed * WAVES + wave) * THREADS + worker) * 0x9e3779b97f4a7c15u;
	take_steps(steps_per_thread / WAVES, PARENT);
	/* The thread's exit must empty this pool. */
	objc_autoreleasePoolPush();
	any_new_object();
	return NULL;
}

static long setting(const char *name, long usual) { return getenv(name) ? atol(getenv(name)) : usual; }

int main(void)
{
	seed = setting("STRESS_SEED", 1);
	steps_per_thread = setting("STRESS_STEPS", 40000);
	for (size_t index = 0; index < sizeof steps / sizeof *steps; index++) total_weight += steps[index].weight;
	open_ledger((steps_per_thread + STEPS_IN_A_CHILD) * THREADS * MOST_OBJECTS_IN_A_STEP);
	@autoreleasepool {
		prepare_classes();
		prepare_objects();
	}
	for (wave = 0; wave < WAVES; wave++) run_threads(THREADS, work);
	finish_classes();
	finish_objects();
	printf("%ld steps, %ld objects, %ld forks\n", steps_per_thread * THREADS, close_ledger(), forks);
	return 0;
}
