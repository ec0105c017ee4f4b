/*
 * The start-up object that pkg-config adds to every link. It registers the image's Apple-ABI
 * metadata, for source that includes no runtime header, and does nothing in any other image.
 */
#include "../include/objc/objc-apple-image.h"
