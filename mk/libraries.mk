# The libraries, headers and pkg-config files.
#
# Cargo builds each crate as an archive, and both installed forms are linked from that. Only the
# names in exports/<library>.txt stay global.

SONAME := libobjc.so.4.6
NSOBJECT_SONAME := libobjc-nsobject.so.1
LIBRARIES := libobjc libobjc-nsobject
OBJ := $(BUILD)/obj
LIB := $(STAGE)/lib
HEADERS := $(shell find include -name '*.h')
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

STAGED += $(LIB)/$(SONAME) $(LIB)/$(NSOBJECT_SONAME) $(HEADERS:%=$(STAGE)/%)
STAGED += $(addprefix $(LIB)/libobjc-rs/,gcc/libobjc.so.4 apple-start.o apple-keep.ld)
STAGED += $(foreach library,$(LIBRARIES),$(LIB)/$(library).so $(LIB)/$(library).a $(LIB)/pkgconfig/$(library).pc)
STAGED += $(LIBRARIES:%=$(LIB)/pkgconfig/%-static.pc)

# Listing the sources, and not asking cargo each time, lets `sudo make install` work without it.
CARGO_FILES := Cargo.toml Cargo.lock

$(OBJ)/libobjc.rust.a: $(CARGO_FILES) $(shell find src -type f) | target-compiler
	$(TARGET_CARGO) rustc $(CARGO_FLAGS) --package libobjc-rs --lib --crate-type staticlib
	@install -D -m 644 $(CARGO_OUT)/libobjc.a $@

$(OBJ)/libobjc-nsobject.rust.a: $(CARGO_FILES) $(shell find nsobject -type f) $(patsubst %,src/sys/%.rs,alias tsan weak_import) | target-compiler
	$(TARGET_CARGO) rustc $(CARGO_FLAGS) --package libobjc-nsobject --lib --crate-type staticlib
	@install -D -m 644 $(CARGO_OUT)/libobjc_nsobject.a $@

LINK := CC="$(TARGET_CC)" CROSS=$(CROSS) scripts/link.sh

$(LIB)/$(SONAME): $(OBJ)/libobjc.rust.a exports/libobjc.txt scripts/link.sh
	$(LINK) $@ $< exports/libobjc.txt $(LDFLAGS)

$(LIB)/$(NSOBJECT_SONAME): $(OBJ)/libobjc-nsobject.rust.a exports/libobjc-nsobject.txt $(LIB)/$(SONAME)
	$(LINK) $@ $< exports/libobjc-nsobject.txt $(LIB)/$(SONAME) '-Wl,-rpath,$$ORIGIN' $(LDFLAGS)

$(LIB)/%.a: $(OBJ)/%.rust.a exports/%.txt scripts/link.sh
	$(LINK) $@ $< exports/$*.txt

$(LIB)/libobjc.so: | $(LIB)/$(SONAME)
	ln -sf $(SONAME) $@

$(LIB)/libobjc-nsobject.so: | $(LIB)/$(NSOBJECT_SONAME)
	ln -sf $(NSOBJECT_SONAME) $@

# A copy under GCC's name would load as a second runtime.
$(LIB)/libobjc-rs/gcc/libobjc.so.4: | $(LIB)/$(SONAME)
	@mkdir -p $(@D)
	ln -sf ../../$(SONAME) $@

# A linker marks an image for control-flow protection only if each of its objects is marked.
CONTROL_FLOW_x86_64 := -fcf-protection=full
CONTROL_FLOW_aarch64 := -mbranch-protection=standard

$(LIB)/libobjc-rs/apple-start.o: startup/apple-start.c $(HEADERS) mk/libraries.mk | target-compiler
	@mkdir -p $(@D)
	$(TARGET_CC) $(CFLAGS) $(WARNINGS) $(CONTROL_FLOW_$(ARCH)) -fPIC -Iinclude -c $< -o $@

$(LIB)/libobjc-rs/apple-keep.ld: startup/apple-keep.ld
	@install -D -m 644 $< $@

$(STAGE)/include/%.h: include/%.h
	@install -D -m 644 $< $@

$(LIB)/pkgconfig/%.pc: pkgconfig/%.pc.in Cargo.toml
	@mkdir -p $(@D)
	@sed -e 's|@VERSION@|$(VERSION)|' $< >$@

.PHONY: exports
exports: $(LIBRARIES:%=$(OBJ)/%.rust.a)
	$(foreach library,$(LIBRARIES),scripts/list-exports.sh $(OBJ)/$(library).rust.a >exports/$(library).txt &&) :
