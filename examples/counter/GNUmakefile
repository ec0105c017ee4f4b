GNUSTEP_MAKEFILES ?= $(shell gnustep-config --variable=GNUSTEP_MAKEFILES)
include $(GNUSTEP_MAKEFILES)/common.make
include $(shell pkg-config --variable=gnustep_make libobjc-foundation)

APP_NAME = Counter
Counter_OBJC_FILES = main.m

include $(GNUSTEP_MAKEFILES)/application.make
