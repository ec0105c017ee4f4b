# The Rust tests and the linters.

# The Rust tests need the host's tools, and the fixtures cover what depends on the CPU.
TEST_SUITES += $(if $(CROSS),,test-rust)
LINTS += lint-rust lint-shell lint-python

PYTHON_TOOLS = $(shell scripts/cache-dir.sh)/python-tools/bin
source_files = $(shell find . \( -name build -o -name target -o -name .git \) -prune -o -name '$1' -print)

.PHONY: test-rust lint-rust lint-shell lint-python

test-rust:
	$(CARGO) test --workspace --quiet

lint-rust:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --workspace --all-targets --quiet -- -D warnings

lint-shell:
	shellcheck --external-sources .ci/run $(call source_files,*.sh)

lint-python:
	$(PYTHON_TOOLS)/ruff format --check --quiet .
	$(PYTHON_TOOLS)/ruff check --quiet .
	$(PYTHON_TOOLS)/mypy --strict --cache-dir build/mypy $(call source_files,*.py)
