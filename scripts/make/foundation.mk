# Builds Debian's gnustep-base source package against the staged prefix and runs its tests.
# It takes minutes and downloads the package, so `make test` leaves it out.

FOUNDATION_NEEDS := dpkg-source=dpkg-dev gnustep-tests=gnustep-make \
    '/usr/include/*/ffi.h=libffi-dev' /usr/include/unicode/uloc.h=libicu-dev \
    /usr/include/libxml2=libxml2-dev /usr/include/zlib.h=zlib1g-dev /usr/share/zoneinfo/UTC=tzdata

.PHONY: test-foundation
test-foundation:
	$(if $(CROSS),$(error test-foundation runs on the native CPU only))
	@scripts/setup.sh build tests $(FOUNDATION_NEEDS)
	@$(MAKE) --no-print-directory all
	scripts/test-foundation.sh $(STAGE) $(BUILD)/foundation
