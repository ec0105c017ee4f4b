# make foundation        builds Debian's gnustep-base source package for the gnustep-2.0 ABI
# make test-foundation   builds it, and runs its own tests
#
# Both take minutes and download the package, so `make test` leaves them out. It runs the fixtures
# that need this Foundation when given FOUNDATION=build/<arch>/foundation/prefix.

FOUNDATION_NEEDS := dpkg-source=dpkg-dev gnustep-tests=gnustep-make \
    '/usr/include/*/ffi.h=libffi-dev' /usr/include/unicode/uloc.h=libicu-dev \
    /usr/include/libxml2=libxml2-dev /usr/include/zlib.h=zlib1g-dev /usr/share/zoneinfo/UTC=tzdata

.PHONY: foundation test-foundation
foundation test-foundation:
	$(if $(CROSS),$(error $@ runs on the native CPU only))
	@scripts/setup.sh build tests $(FOUNDATION_NEEDS)
	@$(MAKE) --no-print-directory all
	scripts/test-foundation.sh $(if $(filter foundation,$@),--build-only) $(STAGE) $(BUILD)/foundation
