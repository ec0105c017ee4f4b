# Runs GCC's own Objective-C tests on GCC's runtime and on the staged one. The first run downloads
# Debian's source package of gcc and takes minutes, so `make test` leaves it out.

.PHONY: test-gcc-suite
test-gcc-suite:
	$(if $(CROSS),$(error test-gcc-suite runs on the native CPU only))
	@scripts/setup.sh build tests xz=xz-utils
	@$(MAKE) --no-print-directory all
	$(PYTHON) scripts/test-gcc-suite.py $(STAGE) $(BUILD)/gcc-suite $(FILTER)
