/* The Root of root.h, allocated and counted by a Foundation. */
@interface Root : NSObject { @public volatile long alive; } @end

#ifndef ROOT_INTERFACE_ONLY
static volatile long live;

@implementation Root
+ (id)allocWithZone:(NSZone *)zone
{
	Root *object = [super allocWithZone:zone];
	object->alive = ALIVE;
	__atomic_add_fetch(&live, 1, __ATOMIC_SEQ_CST);
	return object;
}
- (void)dealloc
{
	CHECK_EQ(alive, ALIVE);
	alive = 0;
	__atomic_sub_fetch(&live, 1, __ATOMIC_SEQ_CST);
	SUPER_DEALLOC;
}
@end
#endif
