# Debian's own unar, lsar, plparse and autogsdoc, compared with their runs on GCC's runtime.

DEBIAN_PROGRAM_NEEDS := unar=unar autogsdoc=gnustep-base-runtime

ifeq ($(CROSS),)
TEST_NEEDS += $(DEBIAN_PROGRAM_NEEDS) /usr/include/GNUstep/Foundation/Foundation.h=libgnustep-base-dev
TEST_SUITES += test-debian-programs
endif

.PHONY: test-debian-programs
test-debian-programs: all
	$(PYTHON) scripts/test-debian-programs.py $(STAGE)
