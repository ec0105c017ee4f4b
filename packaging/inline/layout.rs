// All that the inline fast paths assume of the runtime. `build.rs` gives each number to their assembly,
// by its name. `src/api/inline.rs` checks at compile time that each equals the expression after it.
//
// An image carries this list, and the runtime serves it only if its own list is the same. So raise
// `protocol` on any change that the numbers do not show: to what a field means or how wide it is, to the
// first word of an object or a selector, or to the steps of a cache hit, a retain, a release or the
// return-value hand-off.
layout! {
    protocol = 1 => 1,

    link_slow_bits = 0 => offset_of!(Links, slow_bits),
    link_short_class = 8 => offset_of!(Links, short_class),
    link_heap = 16 => offset_of!(Links, heap),
    link_thread = 24 => offset_of!(Links, thread),
    link_verdicts = 32 => offset_of!(Links, verdicts),
    link_is_alone = 40 => offset_of!(Links, is_alone),

    tag_mask = 7 => TAG_MASK,
    superclass = 8 => offset_of!(RawClass, superclass),
    cache = 24 => offset_of!(RawClass, cache),
    mask = -8 => offset_of!(CacheHeader, mask).wrapping_sub(size_of::<CacheHeader>()),
    key = 0 => offset_of!(Bucket, key),
    imp = 8 => offset_of!(Bucket, imp),
    bucket_size = 16 => size_of::<Bucket>(),

    flags = 32 => offset_of!(RawClass, flags),
    fast_count_bit = 58 => Flags::FAST_COUNT.bit(),
    fast_autorelease_bit = 60 => Flags::FAST_AUTORELEASE.bit(),

    heap_start = 0 => Bounds::START,
    heap_length = 8 => Bounds::LENGTH,
    slab_shift = 18 => exponent(heap::SLAB_BYTES),
    description_shift = 7 => exponent(size_of::<Slab>()),
    reciprocal = 0 => Slab::RECIPROCAL,

    count = -8 => heap::HEADER_BYTES.wrapping_neg(),
    one_owner = 32 => count::ONE,
    further_owners = 0x3f_ffff_ffc0 => count::OWNERS - count::ONE,
    dying_bit = 0 => exponent(count::DYING),
    freed_bit = 4 => exponent(count::FREED),
    overflowed_bit = 37 => exponent(count::OVERFLOWED),

    pool_objects = 0 => POOL + offset_of!(PoolState, objects),
    pool_len = 8 => POOL + offset_of!(PoolState, len),
    pool_limit = 16 => POOL + offset_of!(PoolState, limit),
    returned_to = 32 => POOL + offset_of!(PoolState, returned_to),
    furthest = 64 => hand_off::FURTHEST,
    distance_shift = 56 => hand_off::DISTANCE_SHIFT,
    verdict_mask = 0x1_fff8 => (hand_off::VERDICT_COUNT - 1) * size_of::<usize>(),
}
