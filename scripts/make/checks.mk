# The Rust tests and the linters.

# The Rust tests need the host's tools, and the fixtures cover what depends on the CPU.
TEST_SUITES += $(if $(CROSS),,test-rust)
LINTS += lint-rust lint-shell lint-python

PYTHON_TOOLS = $(shell scripts/cache-dir.sh)/python-tools/bin
EVERY_FILE := find . \( -name build -o -name target -o -name .git \) -prune -o -type f

.PHONY: test-rust lint-rust lint-shell lint-python

test-rust:
	$(CARGO) test --workspace --quiet -- --include-ignored

lint-rust:
	$(CARGO) fmt --all --check
	$(TARGET_CARGO) clippy --workspace $(if $(CROSS),--target $(RUST_TARGET) --exclude header-check,--all-targets) --quiet -- -D warnings

lint-shell:
	shellcheck --external-sources $$($(EVERY_FILE) -exec grep -lE '^#!.*[/ ](ba)?sh$$' {} +)

lint-python:
	$(PYTHON_TOOLS)/ruff format --check --quiet .
	$(PYTHON_TOOLS)/ruff check --quiet .
	$(PYTHON_TOOLS)/mypy --strict --cache-dir build/mypy $$($(EVERY_FILE) -name '*.py' -print)
