# The libraries, headers and pkg-config files.
#
# Cargo builds each crate as an archive, and both installed forms are linked from that. Only the
# names in exports/<library>.txt stay global.

SONAME := libobjc.so.4.6
NSOBJECT_SONAME := libobjc-nsobject.so.1
LIBRARIES := libobjc $(if $(wildcard nsobject/Cargo.toml),libobjc-nsobject)
OBJ := $(BUILD)/obj
LIB := $(STAGE)/lib
APPLE_START := $(if $(wildcard startup/apple-start.c),$(LIB)/libobjc-rs/apple-start.o)
HEADERS := $(shell find include -name '*.h' 2>/dev/null)
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

STAGED += $(LIB)/$(SONAME) $(LIB)/libobjc-rs/gcc/libobjc.so.4 $(APPLE_START) $(HEADERS:%=$(STAGE)/%)
STAGED += $(if $(filter libobjc-nsobject,$(LIBRARIES)),$(LIB)/$(NSOBJECT_SONAME))
STAGED += $(foreach library,$(LIBRARIES),$(LIB)/$(library).so $(LIB)/$(library).a $(LIB)/pkgconfig/$(library).pc)

# Listing the sources, and not asking cargo each time, lets `sudo make install` work without it.
CARGO_FILES := Cargo.toml Cargo.lock $(wildcard build.rs)

$(OBJ)/libobjc.rust.a: $(CARGO_FILES) $(shell find src -type f) | target-compiler
	$(TARGET_CARGO) rustc $(CARGO_FLAGS) --package libobjc-rs --lib --crate-type staticlib
	@install -D -m 644 $(CARGO_OUT)/libobjc.a $@

$(OBJ)/libobjc-nsobject.rust.a: $(CARGO_FILES) $(shell find nsobject -type f 2>/dev/null) $(patsubst %,src/sys/%.rs,alias tsan weak_import) | target-compiler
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

$(LIB)/libobjc-rs/apple-start.o: startup/apple-start.c $(HEADERS) | target-compiler
	@mkdir -p $(@D)
	$(TARGET_CC) $(CFLAGS) $(WARNINGS) $(if $(filter aarch64,$(ARCH)),-mbranch-protection=standard) \
	    -fPIC -Iinclude -c $< -o $@

STAGED += $(LIB)/libobjc-rs/apple-keep.ld
$(LIB)/libobjc-rs/apple-keep.ld: startup/apple-keep.ld
	@install -D -m 644 $< $@

$(STAGE)/include/%.h: include/%.h
	@install -D -m 644 $< $@

$(LIB)/pkgconfig/%.pc: pkgconfig/%.pc.in Cargo.toml $(APPLE_START)
	@mkdir -p $(@D)
	@sed -e 's|@VERSION@|$(VERSION)|' -e 's|@APPLE_START@|$(APPLE_START:$(LIB)/%=$${libdir}/%)|' $< >$@

.PHONY: exports
exports: $(LIBRARIES:%=$(OBJ)/%.rust.a)
	$(foreach library,$(LIBRARIES),scripts/list-exports.sh $(OBJ)/$(library).rust.a >exports/$(library).txt &&) :
