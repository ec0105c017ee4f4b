# objc-run, and the library that gives its reports files and line numbers.
#
# make diagnostics-header   rewrites include/objc/diagnostics.h from src/api/diagnostics.rs
# make test-diagnosed       runs the fixtures with leaks and zombies on, and fails on any report

TOOLS := $(STAGE)/bin/objc-run $(LIB)/libobjc-rs/source-lines.so
STAGED += $(TOOLS)

# Neither does enough work to repay a slow build, so they have a profile of their own.
TOOLS_OUT = $(CARGO_TARGET_DIR)/$(RUST_TARGET:%=%/)tools

$(TOOLS) &: $(CARGO_FILES) $(shell find crates/objc-run crates/report crates/source-lines -type f) | target-compiler
	$(TARGET_CARGO) build --profile tools $(RUST_TARGET:%=--target %) --package objc-run --package libobjc-source-lines
	@install -D $(TOOLS_OUT)/objc-run $(STAGE)/bin/objc-run
	@install -D $(TOOLS_OUT)/libobjc_source_lines.so $(LIB)/libobjc-rs/source-lines.so

DIAGNOSED := $(abspath $(BUILD))/diagnosed.txt

.PHONY: diagnostics-header test-diagnosed

diagnostics-header:
	REWRITE_HEADER=1 $(CARGO) test --quiet --package header-check --test diagnostics_header

test-diagnosed: all
	@: >"$(DIAGNOSED)"
	OBJC_DIAGNOSTICS="leaks,zombies,quiet,output=$(DIAGNOSED)" \
	    $(PYTHON) scripts/run-tests.py --arch $(ARCH) --build $(BUILD) $(FILTER)
	@! grep '' "$(DIAGNOSED)"
