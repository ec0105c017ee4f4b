# The libraries, headers and pkg-config files.
#
# Cargo builds the libraries, and these rules give them their installed names. Only the names in
# packaging/exports/<library>.txt are global.

SONAME := libobjc.so.4.6
NSOBJECT_SONAME := libobjc-nsobject.so.1
LIBRARIES := libobjc libobjc-nsobject
OBJ := $(BUILD)/obj
LIB := $(STAGE)/lib
OTHER_SONAMES := $(addprefix $(LIB)/libobjc-rs/,gcc/libobjc.so.4 objfw/libobjfwrt.so.1 blocks/libBlocksRuntime.so.0)
HEADERS := $(shell find include -name '*.h')
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)

STAGED += $(LIB)/$(SONAME) $(LIB)/$(NSOBJECT_SONAME) $(HEADERS:%=$(STAGE)/%)
STAGED += $(OTHER_SONAMES) $(addprefix $(LIB)/libobjc-rs/,analysis.so apple-start.o apple-keep.ld)
STAGED += $(foreach library,$(LIBRARIES),$(LIB)/$(library).so $(LIB)/$(library).a $(LIB)/pkgconfig/$(library).pc)
STAGED += $(LIBRARIES:%=$(LIB)/pkgconfig/%-static.pc)

# Listing the sources, and not asking cargo each time, lets `sudo make install` work without it.
CARGO_FILES := Cargo.toml Cargo.lock
LIBRARY_SOURCES := $(CARGO_FILES) build.rs packaging/link.rs $(HEADERS) \
    $(shell find src crates/analysis crates/nsobject crates/report packaging/exports packaging/inline packaging/startup -type f)

$(LIB)/$(SONAME) $(LIB)/$(NSOBJECT_SONAME) $(LIB)/libobjc-rs/apple-start.o $(LIB)/libobjc-rs/inline.o \
    $(LIB)/libobjc-rs/analysis.so $(LIBRARIES:%=$(OBJ)/%.rust.a) &: $(LIBRARY_SOURCES) | target-compiler
	$(TARGET_CARGO) build $(CARGO_FLAGS)
	@CROSS=$(CROSS) scripts/stage-library.sh $(CARGO_OUT)/libobjc.so $(STAGE) $(SONAME)
	@CROSS=$(CROSS) scripts/stage-library.sh $(CARGO_OUT)/libobjc_nsobject.so $(STAGE) $(NSOBJECT_SONAME)
	@CROSS=$(CROSS) scripts/stage-library.sh $(CARGO_OUT)/libobjc_analysis.so $(STAGE) libobjc-rs/analysis.so
	@install -D -m 644 $(CARGO_OUT)/apple-start.o $(LIB)/libobjc-rs/apple-start.o
	@install -D -m 644 $(CARGO_OUT)/inline.o $(LIB)/libobjc-rs/inline.o
	@install -D -m 644 $(CARGO_OUT)/libobjc.a $(OBJ)/libobjc.rust.a
	@install -D -m 644 $(CARGO_OUT)/libobjc_nsobject.a $(OBJ)/libobjc-nsobject.rust.a

# A static program cannot load analysis.so.
$(LIB)/libobjc.a: ARCHIVE_FLAGS := --require-defined=objc_own_analysis --defsym=objc_linked_analysis=objc_own_analysis

$(LIB)/%.a: $(OBJ)/%.rust.a packaging/exports/%.txt scripts/make-archive.sh
	CROSS=$(CROSS) scripts/make-archive.sh $@ $< packaging/exports/$*.txt $(ARCHIVE_FLAGS)

$(LIB)/libobjc.so: | $(LIB)/$(SONAME)
	ln -sf $(SONAME) $@

$(LIB)/libobjc-nsobject.so: | $(LIB)/$(NSOBJECT_SONAME)
	ln -sf $(NSOBJECT_SONAME) $@

# These are links, since a copy would load as a second runtime.
$(OTHER_SONAMES): | $(LIB)/$(SONAME)
	@mkdir -p $(@D)
	ln -sf ../../$(SONAME) $@

$(LIB)/libobjc-rs/apple-keep.ld: packaging/startup/apple-keep.ld
	@install -D -m 644 $< $@

$(STAGE)/include/%.h: include/%.h
	@install -D -m 644 $< $@

$(LIB)/pkgconfig/%.pc: packaging/pkgconfig/%.pc.in Cargo.toml
	@mkdir -p $(@D)
	@sed -e 's|@VERSION@|$(VERSION)|' $< >$@

.PHONY: exports
exports: $(LIBRARIES:%=$(OBJ)/%.rust.a)
	$(foreach library,$(LIBRARIES),scripts/list-exports.sh $(OBJ)/$(library).rust.a >packaging/exports/$(library).txt &&) :
