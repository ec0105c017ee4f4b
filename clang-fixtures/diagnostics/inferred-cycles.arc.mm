/* A cycle is found through a struct, a C++ container or a hand-written retain, and its twin that does not
 * own is never one, though the same pointers are there. */
// test-matrix: few
// test-skip(checked): a checker's malloc cannot be walked
// test-env: OBJC_DIAGNOSTICS=leaks,quiet
// test-case: unowned
// test-case: owned
// test-stderr: retain cycle: InStruct.pair (inferred) -> InStruct
// test-stderr: retain cycle: InVector.vector[] (inferred) -> InVector
// test-stderr: retain cycle: InMap.map[] (inferred) -> InMap
// test-stderr: retain cycle: InFunction.function[] (inferred) -> InFunction
// test-stderr: retain cycle: InSharedPointer.shared[] (inferred) -> InSharedPointer
// test-stderr: retain cycle: ByHand.address (inferred) -> ByHand
#include "root.h"
#include <functional>
#include <map>
#include <memory>
#include <objc/diagnostics.h>
#include <vector>

#define HOLDER(name, ...) @interface name : Root { @public __VA_ARGS__; } @end @implementation name @end
#define HOLDERS(Type, prefix) \
	HOLDER(prefix##Struct, struct { long tag; Type object; } pair) \
	HOLDER(prefix##Vector, std::vector<Type> vector) \
	HOLDER(prefix##Map, std::map<int, Type> map) \
	HOLDER(prefix##Function, std::function<id()> function) \
	HOLDER(prefix##SharedPointer, std::shared_ptr<Type> shared)

HOLDERS(__strong id, In)
HOLDERS(__unsafe_unretained id, Unretained)
HOLDERS(__weak id, Weak)
HOLDER(ByHand, void *address)

/* An owner from outside gives each a count that could be taken for its own pointer's. */
static id kept[32];
static int kept_count, expected;

/* A pointer that stayed in the caller's frame could be the owner too. */
#define PLANT(name, owns, ...) do { \
	[]() NOINLINE { @autoreleasepool { name *it = kept[kept_count++] = [name new]; __VA_ARGS__; } }(); \
	CHECK_EQ(objc_diagnostics_count_cycles(), expected += owns); \
} while (0)

#define PLANT_EACH(Type, prefix, owns) do { \
	PLANT(prefix##Struct, owns, it->pair.object = it); \
	PLANT(prefix##Vector, owns, it->vector.resize(3), it->vector[1] = it); \
	PLANT(prefix##Map, owns, for (int i = 0; i < 9; i++) it->map[i] = i == 7 ? it : nil); \
	PLANT(prefix##Function, owns, Type captured = it; it->function = [captured] { return captured; }); \
	PLANT(prefix##SharedPointer, owns, it->shared = std::make_shared<Type>(), *it->shared = it); \
} while (0)

int main(int, char **arguments)
{
	PLANT_EACH(__unsafe_unretained id, Unretained, 0);
	PLANT_EACH(__weak id, Weak, 0);
	if (!strcmp(arguments[1], "unowned")) {
		PLANT(ByHand, 0, it->address = (__bridge void *)it);
	} else {
		PLANT_EACH(__strong id, In, 1);
		PLANT(ByHand, 1, it->address = (__bridge_retained void *)it);
	}
	return 0;
}
