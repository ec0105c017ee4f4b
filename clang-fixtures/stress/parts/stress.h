/* What the parts of the stress program share. */
#ifndef STRESS_H
#define STRESS_H

#include "check.h"
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>

enum { THREADS = 8, PLUGINS = 3, SLOTS = 4 };

/* Every instance is entered in a ledger, which checks that it is freed exactly once. */
__attribute__((objc_root_class))
@interface Tracked { Class isa; long serial; }
+ (Class)class;
+ (id)new;
- (id)retain;
- (void)release;
- (id)autorelease;
- (void)checkAlive;
/* 0, until a plug-in's category overrides it. */
- (long)plugIn;
@end

/* The runtime must send this class -retain and -release. */
@interface SelfCounted : Tracked @end

void open_ledger(long most_objects);
/* Returns how many objects were made. */
long close_ledger(void);

/* The calling thread's place in the run. */
extern _Thread_local long worker;
long random_below(long limit);

/* An autoreleased instance of either kind. */
Tracked *any_new_object(void);

void prepare_classes(void), finish_classes(void);
void send_shared(void), swizzle(void), publish_class(void), use_published_class(void), use_private_class(void),
	give_object_a_method(void), register_selector(void), load_plug_in(void);

void prepare_objects(void), finish_objects(void);
void store_weak(void), load_weak(void), copy_weak(void), associate(void), read_association(void),
	write_properties(void), read_properties(void), share_block(void), call_block(void), synchronize(void),
	throw_through_monitor(void);

#endif
