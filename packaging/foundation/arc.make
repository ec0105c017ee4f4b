# Builds a gnustep-make project with ARC, blocks and weak references. After common.make, write:
#
#     include $(shell pkg-config --variable=gnustep_make libobjc-foundation)

# gcc has none of these. Any other compiler was the user's choice.
ifeq ($(CC),gcc)
  CC = clang
endif
# The same clang compiles Objective-C++, and links it with the C++ library.
ifeq ($(CXX),g++)
  CXX = $(CC) --driver-mode=g++
endif

LIBOBJC_RS_CFLAGS := $(shell pkg-config --cflags libobjc-foundation)
LIBOBJC_RS_LIBS := $(shell pkg-config --libs libobjc-foundation)

# The ABI is among those flags.
RUNTIME_FLAG =
AUXILIARY_OBJCFLAGS += -fobjc-arc -fobjc-arc-exceptions -DGS_WITH_ARC=1 $(LIBOBJC_RS_CFLAGS)
# Unlike the other variables for the linker, this one is left out of a subproject's partial link.
ALL_LDFLAGS += $(LIBOBJC_RS_LIBS)
