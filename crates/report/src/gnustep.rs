//! What reports know of GNUstep's Foundation. `clang-fixtures/foundation/leaks.sh` pins it against the real library.

/// These allocate or count for whoever calls them.
pub const GO_BETWEENS: [&str; 4] = [
    "NSAllocateObject",
    "NSIncrementExtraRefCount",
    "NSDecrementExtraRefCountWasZero",
    "*[NSAutoreleasePool addObject:]",
];

pub const POOL_DRAINER: &str = "-[NSAutoreleasePool emptyPool]";

/// Version 1.28 loses these as it cleans up at exit, in a program that does no more than call `NSLog`.
pub const OWN_LEAKS: &str = "\
    lost class:GSPlaceholderArray frame:+[NSArray initialize]
    lost class:NSString frame:-[NSUserDefaults initWithContentsOfFile:]";
