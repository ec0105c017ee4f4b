# The scripts for gdb and lldb.

TEST_NEEDS += $(if $(CROSS),gdb-multiarch=gdb-multiarch)

SCRIPTS_DIR := $(STAGE)/share/libobjc-rs
DEBUGGER_SCRIPTS := $(shell cd packaging/debugger && find * -name '*.py')
STAGED += $(DEBUGGER_SCRIPTS:%=$(SCRIPTS_DIR)/%) $(LIB)/$(SONAME)-gdb.py

$(DEBUGGER_SCRIPTS:%=$(SCRIPTS_DIR)/%): $(SCRIPTS_DIR)/%: packaging/debugger/%
	@install -D -m 644 $< $@

# gdb looks for a script of this name when it loads the library.
$(LIB)/$(SONAME)-gdb.py: | $(LIB)/$(SONAME) $(SCRIPTS_DIR)/objc_gdb.py
	ln -sf ../share/libobjc-rs/objc_gdb.py $@
