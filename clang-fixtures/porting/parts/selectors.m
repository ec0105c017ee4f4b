/* The check must report each line that ends with a verdict, and no other. It is read as all four languages. */
#include <objc/runtime.h>
#include <string.h>

#define SAME(a, b) ((a) == (b))
typedef SEL Action;
struct Item { Action action; };

int compares(SEL first, const SEL second, struct Item *item, void *pointer)
{
	int sum = first == second; /* compared */
	sum += item->action != sel_registerName("cut:"); /* compared */
	sum += first < second; /* compared */
	sum += SAME(first, second); /* compared */
	sum += memcmp(&first, &second, sizeof first); /* compared */
	sum += (void *)first == pointer; /* key */
	sum += first == NULL || 0 != first || first == (SEL)0 || !first || (first && second);
	sum += sel_isEqual(first, second) + strcmp(sel_getName(first), "cut:") + (pointer == item);
	(void)first;
	return sum;
}

uintptr_t keys(id object, SEL selector)
{
	static char key;
	objc_getAssociatedObject(object, selector); /* key */
	objc_getAssociatedObject(object, &key);
	objc_getAssociatedObject(object, sel_getName(selector));
	strlen((const char *)selector); /* key */
	return (uintptr_t)selector % 64; /* key */
}

#ifdef __OBJC__
OBJC_ROOT_CLASS
@interface Value
@property SEL action;
+ (id)valueWithPointer:(const void *)pointer;
+ (id)value:(const void *)bytes withObjCType:(const char *)type;
+ (void)setArgument:(void *)bytes;
@end

@implementation Value (Uses)
- (BOOL)uses:(SEL)selector
{
	objc_getAssociatedObject(self, _cmd); /* key in objective-c */
	[Value valueWithPointer:@selector(uses:)]; /* key in objective-c */
	[Value value:&selector withObjCType:@encode(SEL)]; /* key in objective-c */
	[Value setArgument:&selector];
	return self.action == @selector(uses:) /* compared in objective-c */
		|| selector == nil;
}
@end
#endif

#ifdef __cplusplus
#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

struct ByName {
	bool operator()(SEL first, SEL second) const { return strcmp(sel_getName(first), sel_getName(second)) < 0; }
};

using Table = std::unordered_map<SEL, int>;
struct Tables {
	std::map<SEL, int> tree; /* key in c++ */
	Table hashed; /* key in c++ */
	std::set<Action> *allocated; /* key in c++ */
	std::set<std::pair<Class, SEL>> methods; /* key in c++ */
	size_t hash(SEL selector) { return std::hash<SEL>()(selector); } /* key in c++ */
	std::map<SEL, int, ByName> by_name;
	std::map<int, SEL> values;
	std::vector<SEL> list;
	bool has(SEL selector) { return selector != nullptr && std::count(list.begin(), list.end(), selector); } /* compared in c++ */
};
#endif
