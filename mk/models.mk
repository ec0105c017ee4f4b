# The loom models in models/, which build the runtime's source a second time.

TEST_SUITES += $(if $(CROSS),,test-models)
LINTS += lint-models

MODELS := --manifest-path models/Cargo.toml

.PHONY: test-models lint-models

test-models:
	$(CARGO) test $(MODELS) --target-dir models/target --quiet

lint-models:
	$(CARGO) fmt $(MODELS) --all --check
