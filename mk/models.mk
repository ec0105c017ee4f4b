# The loom models in models/, which build the runtime's source a second time.

TEST_SUITES += $(if $(CROSS),,test-models)

.PHONY: test-models

# The check of lock order keeps its state for each system thread, and loom's threads share one.
test-models:
	$(CARGO) test --quiet --features loom --test models \
	    --config profile.dev.package.libobjc-rs.debug-assertions=false
