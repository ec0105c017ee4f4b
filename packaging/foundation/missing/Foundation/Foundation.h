/* This folder is searched last, so the real header was not found. */
#error "GNUstep's Foundation is not installed. On Debian and Ubuntu: sudo apt install libgnustep-base-dev"
