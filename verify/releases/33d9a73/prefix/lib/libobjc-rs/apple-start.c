/*
 * The start-up object that pkg-config adds to every link. It registers the image's Apple-ABI
 * metadata, for source that includes no runtime header, and does nothing in any other image.
 */
#include <objc/objc-apple-image.h>

/*
 * lld alone needs apple-keep.ld, and bfd and gold reject it. So name it in a section that only lld
 * reads: its list of dependent libraries (type 0x6fff4c04), which it seeks on the library path.
 */
__asm__(".pushsection .deplibs,\"MS\",%0x6fff4c04,1\n"
        ".asciz \"libobjc-rs/apple-keep.ld\"\n"
        ".popsection");
