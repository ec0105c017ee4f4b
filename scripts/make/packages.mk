# make dist        a tarball of the prefix, which works wherever it is unpacked
# make deb         a Debian package
# make uninstall   removes what `make install` put in DESTDIR/PREFIX
#
# Packages are written to PACKAGES.

PACKAGES ?= build/packages
DEB_MAINTAINER ?= The libobjc-rs authors
CMAKE_DIR := $(LIB)/cmake/libobjc-rs
DOC_DIR := $(STAGE)/share/doc/libobjc-rs

STAGED += $(CMAKE_DIR)/libobjc-rs-config.cmake $(CMAKE_DIR)/libobjc-rs-config-version.cmake
STAGED += $(DOC_DIR)/LICENSE-MIT $(DOC_DIR)/LICENSE-APACHE
TEST_NEEDS += $(if $(CROSS),,cmake=cmake '/usr/lib/*/libBlocksRuntime.so=libblocksruntime-dev')

$(CMAKE_DIR)/%.cmake: packaging/cmake/%.cmake.in Cargo.toml
	@mkdir -p $(@D)
	@sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SONAME@|$(SONAME)|' -e 's|@NSOBJECT_SONAME@|$(NSOBJECT_SONAME)|' $< >$@

$(DOC_DIR)/LICENSE-%: LICENSE-%
	@install -D -m 644 $< $@

.PHONY: dist deb uninstall

dist deb: all
	@DEB_MAINTAINER="$(DEB_MAINTAINER)" scripts/package.sh $@ $(VERSION) $(ARCH) "$(PACKAGES)" $(STAGE) $(STAGED_NAMES)

uninstall:
	@scripts/uninstall.sh "$(DESTDIR)$(PREFIX)" $(STAGED_NAMES)
