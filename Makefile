# make            builds, and stages a complete prefix in build/<arch>/prefix
# make run        installs what is missing, builds, and runs the tour in examples/
# make test       the same set-up, then every test; FILTER=text picks some, MATRIX=full runs more
# make bench      times this runtime beside others; scripts/make/bench.mk lists the options
# make foundation, make test-foundation   build Debian's GNUstep Foundation against it, and run its tests
# make soak, make sanitize   long runs of the stress program, and of the checkers; see scripts/make/stress.mk
# make lint       formatters and linters
# make install    copies the staged prefix to DESTDIR/PREFIX
# make uninstall, make dist, make deb   see scripts/make/packages.mk
# make exports    rewrites packaging/exports/*.txt from what the crates define
#
# ARCH=aarch64 or ARCH=x86_64 cross-builds, and tests under qemu.

PREFIX ?= /usr/local
HOST_ARCH := $(shell uname -m)
ARCH ?= $(HOST_ARCH)
BUILD ?= build/$(ARCH)
STAGE := $(BUILD)/prefix
CARGO ?= cargo
PYTHON ?= python3
CFLAGS ?= -O2
WARNINGS := -Wall -Wextra -Werror

ifeq ($(filter $(ARCH),x86_64 aarch64),)
$(error ARCH is "$(ARCH)", but only x86_64 and aarch64 are supported)
endif

# Files in scripts/make/ add to these lists.
# Files that `make` stages and `make install` copies; each is under $(STAGE).
STAGED :=
STAGED_NAMES = $(STAGED:$(STAGE)/%=%)
# Targets that `make test` runs before the fixtures, unless FILTER is given.
TEST_SUITES :=
# Arguments for scripts/setup.sh, which `make test` runs first.
TEST_NEEDS :=
# Targets that `make lint` runs.
LINTS :=

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:

# The first two define variables that the others use.
BASE_MAKEFILES := scripts/make/toolchain.mk scripts/make/libraries.mk
include $(BASE_MAKEFILES) $(filter-out $(BASE_MAKEFILES),$(sort $(wildcard scripts/make/*.mk)))

.PHONY: all run test lint install clean

all: $(STAGED)

run:
	@scripts/setup.sh build examples $(CROSS_TEST_NEEDS)
	@$(MAKE) --no-print-directory all
	$$(scripts/newest-clang.sh) $(CLANG_TARGET) -fobjc-runtime=gnustep-2.2 -fobjc-arc -fblocks $(WARNINGS) \
	    examples/tour.m $$($(STAGED_PKG_CONFIG) --cflags --libs libobjc-nsobject) -o $(BUILD)/tour
	$(EMULATOR) $(BUILD)/tour

test:
	@scripts/setup.sh build tests $(CROSS_TEST_NEEDS) $(TEST_NEEDS)
	@$(MAKE) --no-print-directory all
	@$(if $(FILTER),,$(if $(strip $(TEST_SUITES)),$(MAKE) --no-print-directory $(TEST_SUITES)))
	$(PYTHON) scripts/run-tests.py --arch $(ARCH) --build $(BUILD) $(if $(MATRIX),--matrix $(MATRIX)) $(FILTER)
	@$(if $(FILTER)$(filter aarch64,$(ARCH)),,scripts/check-exports-tested.sh $(BUILD))

lint:
	@scripts/setup.sh build linters
	@$(MAKE) --no-print-directory $(LINTS)

install: all
	@scripts/install.sh $(STAGE) "$(DESTDIR)$(PREFIX)" $(STAGED_NAMES)

clean:
	rm -rf build target
