GNUSTEP_MAKEFILES ?= $(shell gnustep-config --variable=GNUSTEP_MAKEFILES)
include $(GNUSTEP_MAKEFILES)/common.make
include $(shell pkg-config --variable=gnustep_make libobjc-foundation)

TOOL_NAME = word-count
word-count_OBJC_FILES = main.m

include $(GNUSTEP_MAKEFILES)/tool.make
