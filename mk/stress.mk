# make soak [MINUTES=10] [SEED=1]   runs the stress program again and again, each time with the next seed
# make sanitize [FILTER=text]       runs the tests under AddressSanitizer, ThreadSanitizer and valgrind

MINUTES ?= 10
SEED ?= 1
CHECKERS ?= asan tsan valgrind
CHECKER_NEEDS := valgrind=valgrind gdb=gdb

ifeq ($(CROSS),)
TEST_SUITES += test-assertions
TEST_NEEDS += $(CHECKER_NEEDS)
endif

RUN_TESTS = $(PYTHON) scripts/run-tests.py --arch $(ARCH)

.PHONY: soak sanitize test-assertions

soak:
	@scripts/setup.sh build tests $(CROSS_TEST_NEEDS)
	@$(MAKE) --no-print-directory all
	@$(PYTHON) scripts/soak.py --arch $(ARCH) --build $(BUILD) --minutes $(MINUTES) --seed $(SEED)

sanitize:
	@scripts/setup.sh build tests $(CHECKER_NEEDS)
	@$(MAKE) --no-print-directory all
	set -e; for checker in $(CHECKERS); do $(RUN_TESTS) --build $(BUILD) --checker $$checker $(FILTER); done

# A build with debug assertions checks the order of every lock that the stress program takes.
test-assertions:
	@$(MAKE) --no-print-directory --silent all BUILD=$(BUILD)/assertions CARGO_PROFILE=assertions
	STRESS_STEPS=4000 $(RUN_TESTS) --build $(BUILD)/assertions stress/ gnustep-2.2
