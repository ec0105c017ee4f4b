/* Cycles are followed through classes laid out as GNUstep's collections are, and storage that is
 * damaged, or changing, does no harm. */
// test-matrix: few
// test-skip(valgrind): valgrind objects to the system call that tests an address
// test-env: OBJC_DIAGNOSTICS=leaks,quiet
// test-stderr: retain cycle: GSMutableArray[] (inferred) -> GSDictionary[] (inferred) -> GSMutableArray
#include "root.h"
#include <objc/diagnostics.h>

typedef struct Entry { struct Entry *next; id key, value; } Entry;
typedef struct { size_t count; Entry *first; } Bucket;
struct _GSIMapTable { void *zone; size_t count, bucket_count; Bucket *buckets; };

@interface GSMutableArray : Root { @public id *_contents_array; unsigned _count; }
@end
@implementation GSMutableArray
@end

@interface GSDictionary : Root { @public struct _GSIMapTable map; }
@end
@implementation GSDictionary
@end

static id elements[2];
static Entry entries[2];
static Bucket buckets[2];

int main(void)
{
	GSMutableArray *array = [GSMutableArray new];
	GSDictionary *dictionary = [GSDictionary new];
	elements[1] = dictionary;
	entries[1].value = array;
	entries[0].next = &entries[1];
	buckets[1].first = entries;
	dictionary->map = (struct _GSIMapTable){NULL, 2, 2, buckets};
	array->_contents_array = elements;
	array->_count = 1;
	CHECK_EQ(objc_diagnostics_count_cycles(), 0);

	array->_count = 2;
	entries[1].next = entries;
	CHECK_EQ(objc_diagnostics_count_cycles(), 1);
	array->_contents_array = (id *)0x10000;
	CHECK_EQ(objc_diagnostics_count_cycles(), 0);
	array->_contents_array = elements;
	return 0;
}
