# `make fuzz` runs each parser's fuzzer for FUZZ_SECONDS; FUZZ_TARGETS picks some. It installs
# cargo-fuzz if that is missing. A failing input is left in verify/fuzz/artifacts.

FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $(basename $(notdir $(wildcard verify/fuzz/fuzz_targets/*.rs)))
LINTS += lint-fuzz

.PHONY: fuzz lint-fuzz

# The parsers are safe code, so a sanitizer would only slow them down, and need a nightly toolchain.
fuzz:
	@scripts/setup.sh build g++=g++
	@command -v cargo-fuzz >/dev/null || $(CARGO) install --locked cargo-fuzz
	set -e; for target in $(FUZZ_TARGETS); do \
	    $(CARGO) fuzz run --fuzz-dir verify/fuzz --sanitizer none --debug-assertions $$target -- \
	        -max_total_time=$(FUZZ_SECONDS) -timeout=30; \
	done

lint-fuzz:
	$(CARGO) fmt --manifest-path verify/fuzz/Cargo.toml --check
	$(CARGO) clippy --manifest-path verify/fuzz/Cargo.toml --no-default-features --target-dir target --quiet -- -D warnings
