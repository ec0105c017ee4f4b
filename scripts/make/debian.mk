# The distribution's GNUstep packages, which are built for GCC's runtime.
#
# make run-foundation         builds and runs a tool with ARC on the packaged Foundation
# make test-appkit            an application on the packaged AppKit, under Xvfb
# make test-debian-programs   unar, lsar, plparse and autogsdoc, compared with their runs on GCC's runtime

FOUNDATION_FILES := $(shell cd packaging/foundation && find * -type f)
STAGED += $(addprefix $(LIB)/libobjc-rs/,foundation-start.o $(FOUNDATION_FILES)) $(LIB)/pkgconfig/libobjc-foundation.pc

$(FOUNDATION_FILES:%=$(LIB)/libobjc-rs/%): $(LIB)/libobjc-rs/%: packaging/foundation/%
	@install -D -m 644 $< $@

$(LIB)/libobjc-rs/foundation-start.o: $(LIB)/libobjc-rs/apple-start.o
	@install -D -m 644 $(CARGO_OUT)/foundation-start.o $@

DEBIAN_FOUNDATION_NEEDS := /usr/include/GNUstep/Foundation/Foundation.h=libgnustep-base-dev
DEBIAN_PROGRAM_NEEDS := unar=unar autogsdoc=gnustep-base-runtime

ifeq ($(CROSS),)
TEST_NEEDS += $(DEBIAN_PROGRAM_NEEDS) $(DEBIAN_FOUNDATION_NEEDS)
TEST_SUITES += test-debian-programs
endif

.PHONY: test-debian-programs
test-debian-programs: all
	$(PYTHON) scripts/test-debian-programs.py $(STAGE)

.PHONY: run-foundation test-appkit
run-foundation:
	@scripts/setup.sh build examples $(DEBIAN_FOUNDATION_NEEDS)
	@$(MAKE) --no-print-directory all
	$$(scripts/newest-clang.sh) -fobjc-arc $(WARNINGS) examples/word-count/main.m \
	    $$($(STAGED_PKG_CONFIG) --cflags --libs libobjc-foundation) -o $(BUILD)/word-count
	$(BUILD)/word-count to be or not to be

test-appkit:
	@scripts/setup.sh build examples /usr/include/GNUstep/AppKit/AppKit.h=libgnustep-gui-dev \
	    '/usr/lib/GNUstep/Bundles/libgnustep-cairo*=gnustep-back0.29-cairo' Xvfb=xvfb xdotool=xdotool
	@$(MAKE) --no-print-directory all
	scripts/test-appkit.sh $(STAGE)
