# libobjc-inline: the fast paths as an object for users' links, and the flags that send calls to it.

STAGED += $(LIB)/libobjc-rs/inline.o $(LIB)/libobjc-rs/inline.flags
STAGED += $(LIB)/pkgconfig/libobjc-inline.pc $(LIB)/pkgconfig/libobjc-inline-static.pc

$(LIB)/libobjc-rs/inline.flags: $(LIB)/libobjc-rs/inline.o
	$(CROSS)nm --defined-only $< | sed -n 's/.* __wrap_/--wrap=/p' >$@

# Apart from `make test`, because it builds the runtime once more.
.PHONY: test-other-layout
test-other-layout: all
	@scripts/setup.sh build tests
	CARGO=$(CARGO) scripts/test-other-layout.sh $(STAGE) $(BUILD)/other-layout
