// A program that does little but send: it interprets a tree of expression objects, as a scripting
// language or a spreadsheet would. The interpreted program counts the steps of Collatz sequences.
#include "measure.h"
#include "root.h"

enum { STARTS = 30000, STEPS = 2864311 };
enum { START, NUMBER, TOTAL, VARIABLES };

@interface Scope : Root
@end

@implementation Scope { long values[VARIABLES]; }
- (long)valueOf:(int)variable { return values[variable]; }
- (long)set:(int)variable to:(long)value { return values[variable] = value; }
@end

@interface Node : Root {
  @public
    long number;
    Node *first, *second, *third;
}
@end

@implementation Node
- (long)evaluateIn:(Scope *)scope { return (void)scope, number; }
@end

#define NODE(Name, ...) \
    @interface Name : Node @end \
    @implementation Name - (long)evaluateIn:(Scope *)scope { __VA_ARGS__; } @end
#define VALUE(node) [node evaluateIn:scope]

NODE(Variable, return [scope valueOf:number])
NODE(Assignment, return [scope set:number to:VALUE(first)])
NODE(Sum, return VALUE(first) + VALUE(second))
NODE(Product, return VALUE(first) * VALUE(second))
NODE(Shift, return VALUE(first) >> VALUE(second))
NODE(Mask, return VALUE(first) & VALUE(second))
NODE(Less, return VALUE(first) < VALUE(second))
NODE(Choice, return VALUE(first) ? VALUE(second) : VALUE(third))
NODE(Sequence, return VALUE(first), VALUE(second), VALUE(third))
NODE(Loop, while (VALUE(first)) VALUE(second); return 0)

static Node *make(Class kind, long number, Node *first, Node *second, Node *third) {
    Node *node = [[kind alloc] init];
    node->number = number;
    node->first = first;
    node->second = second;
    node->third = third;
    return node;
}

#define CONSTANT(value) make(objc_getClass("Node"), value, nil, nil, nil)
#define GET(variable) make(objc_getClass("Variable"), variable, nil, nil, nil)
#define SET(variable, value) make(objc_getClass("Assignment"), variable, value, nil, nil)
#define TWO(Kind, first, second) make(objc_getClass(#Kind), 0, first, second, nil)
#define THREE(Kind, first, second, third) make(objc_getClass(#Kind), 0, first, second, third)
#define INCREMENT(variable) SET(variable, TWO(Sum, GET(variable), CONSTANT(1)))

int main(void) {
    park_second_thread();
    Node *next = THREE(Choice, TWO(Mask, GET(NUMBER), CONSTANT(1)),
                       TWO(Sum, TWO(Product, GET(NUMBER), CONSTANT(3)), CONSTANT(1)),
                       TWO(Shift, GET(NUMBER), CONSTANT(1)));
    Node *step = THREE(Sequence, SET(NUMBER, next), INCREMENT(TOTAL), GET(TOTAL));
    Node *sequence = TWO(Loop, TWO(Less, CONSTANT(1), GET(NUMBER)), step);
    Node *program = TWO(Loop, TWO(Less, GET(START), CONSTANT(STARTS)),
                        THREE(Sequence, INCREMENT(START), SET(NUMBER, GET(START)), sequence));
    Scope *scope = [[Scope alloc] init];
    VALUE(program);
    REQUIRE([scope valueOf:TOTAL] == STEPS);
    return 0;
}
