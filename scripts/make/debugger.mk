# The scripts for gdb and lldb.
#
# make test-lldb   installs lldb, and runs the fixtures that `make test` skips without it

SCRIPTS_DIR := $(STAGE)/share/libobjc-rs
DEBUGGER_SCRIPTS := $(shell cd packaging/debugger && find * -name '*.py')
STAGED += $(DEBUGGER_SCRIPTS:%=$(SCRIPTS_DIR)/%) $(LIB)/$(SONAME)-gdb.py

$(DEBUGGER_SCRIPTS:%=$(SCRIPTS_DIR)/%): $(SCRIPTS_DIR)/%: packaging/debugger/%
	@install -D -m 644 $< $@

# gdb looks for a script of this name when it loads the library.
$(LIB)/$(SONAME)-gdb.py: | $(LIB)/$(SONAME) $(SCRIPTS_DIR)/objc_gdb.py
	ln -sf ../share/libobjc-rs/objc_gdb.py $@

.PHONY: test-lldb
test-lldb:
	@scripts/setup.sh build tests lldb
	@$(MAKE) --no-print-directory all
	$(PYTHON) scripts/run-tests.py --arch $(ARCH) --build $(BUILD) debugging/ lldb
