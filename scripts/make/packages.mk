# make dist        a tarball of the prefix, which works wherever it is unpacked
# make deb         a Debian package
# make uninstall   removes what `make install` put in DESTDIR/PREFIX
#
# Packages are written to PACKAGES.

PACKAGES ?= build/packages
DEB_MAINTAINER ?= The libobjc-rs authors
CMAKE_DIR := $(LIB)/cmake
DOC_DIR := $(STAGE)/share/doc/libobjc-rs

STAGED += $(patsubst packaging/cmake/%.in,$(CMAKE_DIR)/%,$(wildcard packaging/cmake/*/*.in))
STAGED += $(STAGE)/share/libobjc-rs/selectors.query
STAGED += $(DOC_DIR)/LICENSE-MIT $(DOC_DIR)/LICENSE-APACHE
TEST_NEEDS += $(if $(CROSS),,cmake=cmake '/usr/lib/*/libBlocksRuntime.so=libblocksruntime-dev')

$(CMAKE_DIR)/%.cmake: packaging/cmake/%.cmake.in Cargo.toml
	@mkdir -p $(@D)
	@sed -e 's|@VERSION@|$(VERSION)|' -e 's|@SONAME@|$(SONAME)|' -e 's|@NSOBJECT_SONAME@|$(NSOBJECT_SONAME)|' $< >$@

$(STAGE)/share/libobjc-rs/selectors.query: packaging/selectors.query
	@install -D -m 644 $< $@

$(DOC_DIR)/LICENSE-%: LICENSE-%
	@install -D -m 644 $< $@

.PHONY: dist deb uninstall

dist deb: all
	@DEB_MAINTAINER="$(DEB_MAINTAINER)" scripts/package.sh $@ $(VERSION) $(ARCH) "$(PACKAGES)" $(STAGE) $(STAGED_NAMES)

uninstall:
	@scripts/uninstall.sh "$(DESTDIR)$(PREFIX)" $(STAGED_NAMES)
