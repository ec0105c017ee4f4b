# make soak [MINUTES=10] [SEED=1]   runs the stress program again and again, each time with the next seed
# make sanitize [FILTER=text]       runs the tests under AddressSanitizer, ThreadSanitizer and valgrind
# make sanitize-sample              the same for a few topics, under AddressSanitizer and valgrind

MINUTES ?= 10
SEED ?= 1
CHECKERS ?= asan tsan valgrind

ifeq ($(CROSS),)
TEST_SUITES += test-assertions test-tsan
TEST_NEEDS += gdb=gdb
endif

RUN_TESTS = $(PYTHON) scripts/run-tests.py --arch $(ARCH)

.PHONY: soak sanitize sanitize-sample test-assertions test-tsan

soak:
	@scripts/setup.sh build tests $(CROSS_TEST_NEEDS)
	@$(MAKE) --no-print-directory all
	@$(PYTHON) scripts/soak.py --arch $(ARCH) --build $(BUILD) --minutes $(MINUTES) --seed $(SEED)

sanitize:
	@scripts/setup.sh build tests valgrind=valgrind
	@$(MAKE) --no-print-directory all
	status=0; for checker in $(CHECKERS); do \
	    $(RUN_TESTS) --build $(BUILD) --checker $$checker $(FILTER) || status=1; \
	done; exit $$status

# The topics that free the most memory. valgrind, which is slow, also sees the runtime's own reads.
sanitize-sample:
	@$(MAKE) --no-print-directory sanitize CHECKERS=asan FILTER=clang-fixtures/memory/
	@$(MAKE) --no-print-directory sanitize CHECKERS=asan FILTER=clang-fixtures/exceptions/
	@$(MAKE) --no-print-directory sanitize CHECKERS=valgrind FILTER=clang-fixtures/blocks/
	@$(MAKE) --no-print-directory sanitize CHECKERS=valgrind FILTER=clang-fixtures/nsobject/

# A build with debug assertions checks the order of every lock that the stress program takes.
test-assertions:
	@$(MAKE) --no-print-directory --silent all BUILD=$(BUILD)/assertions CARGO_PROFILE=assertions
	STRESS_STEPS=4000 $(RUN_TESTS) --build $(BUILD)/assertions stress/ gnustep-2.2

# The stress program is correct, so any report is about an ordering that the runtime failed to show.
test-tsan:
	$(RUN_TESTS) --build $(BUILD) --checker tsan stress/
