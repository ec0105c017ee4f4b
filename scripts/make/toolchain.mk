# The tools that build for ARCH and run its programs.

CARGO_PROFILE ?= release
CARGO_TARGET_DIR ?= target
export CARGO_TARGET_DIR

ifeq ($(ARCH),$(HOST_ARCH))
TARGET_CC ?= $(CC)
else
CROSS := $(ARCH)-linux-gnu-
TARGET_CC ?= $(CROSS)gcc
RUST_TARGET := $(ARCH)-unknown-linux-gnu
CLANG_TARGET := --target=$(ARCH)-linux-gnu
EMULATOR := qemu-$(ARCH) -L /usr/$(ARCH)-linux-gnu
CROSS_TEST_NEEDS := cross-tests:$(ARCH)
endif

# `$(TARGET_CARGO) SUBCOMMAND $(CARGO_FLAGS)` builds for ARCH into $(CARGO_OUT).
TARGET_CARGO = $(if $(CROSS),scripts/cross-cargo.sh $(ARCH) )$(CARGO)
CARGO_FLAGS = --profile $(CARGO_PROFILE) $(if $(RUST_TARGET),--target $(RUST_TARGET))
CARGO_OUT = $(CARGO_TARGET_DIR)/$(RUST_TARGET:%=%/)$(CARGO_PROFILE)

STAGED_PKG_CONFIG = PKG_CONFIG_PATH="$(abspath $(STAGE))/lib/pkgconfig" pkg-config

# An order-only prerequisite of whatever uses $(TARGET_CC).
.PHONY: target-compiler
target-compiler:
	@$(if $(CROSS),scripts/setup.sh cross:$(ARCH),:)
