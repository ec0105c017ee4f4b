# The loom models in verify/models/, which build the runtime's source a second time.

TEST_SUITES += $(if $(CROSS),,test-models)

.PHONY: test-models

# The check of lock order keeps its state for each system thread, and loom's threads share one.
test-models:
	$(CARGO) test --quiet --package libobjc-rlib --features loom --test models \
	    --config profile.dev.package.libobjc-rlib.debug-assertions=false
