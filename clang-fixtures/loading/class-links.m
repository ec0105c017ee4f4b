/* Classes and metaclasses are linked to each other, and the root metaclass to the root class,
 * before any message is sent, so that the root's instance methods serve classes too. */
// test-arc: both
#include "root.h"

@interface Root (Everyone)
- (int)rootInstanceMethod;
@end
@implementation Root (Everyone)
- (int)rootInstanceMethod { return 7; }
@end

@interface Middle : Root @end
@interface Leaf : Middle @end
/* The subclass comes first in the image. */
@implementation Leaf @end
@implementation Middle @end

int main(void)
{
	const char *names[] = { "Root", "Middle", "Leaf" };
	Class root = (Class)objc_getClass("Root"), root_meta = object_getClass(root);
	Class parent = Nil, meta_parent = root;
	for (int i = 0; i < 3; i++) {
		Class cls = (Class)objc_getClass(names[i]), meta = object_getClass(cls);
		CHECK_STR(class_getName(cls), names[i]);
		CHECK_STR(class_getName(meta), names[i]);
		EXPECT(!class_isMetaClass(cls) && class_isMetaClass(meta));
		EXPECT(meta == (Class)objc_getMetaClass(names[i]));
		EXPECT(class_getSuperclass(cls) == parent);
		EXPECT(class_getSuperclass(meta) == meta_parent);
		EXPECT(object_getClass(meta) == root_meta);
		parent = cls;
		meta_parent = meta;
	}
	EXPECT([Leaf class] == parent);
	CHECK_EQ([(id)[Leaf class] rootInstanceMethod], 7);
	CHECK_EQ([(id)object_getClass([Leaf class]) rootInstanceMethod], 7);
	return 0;
}
