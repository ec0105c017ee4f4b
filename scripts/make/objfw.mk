# make test-objfw OBJFW=path   runs ObjFW's own tests, from a source tree that has been built

.PHONY: test-objfw

test-objfw: all
	@scripts/test-objfw.sh $(STAGE) "$(OBJFW)"
