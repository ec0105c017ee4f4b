// A program with a bug, for the runs in docs/debugging.md.
#include <objc/NSObject.h>
#include <stdio.h>

@interface Animal : NSObject
@property int age;
@property(copy) NSString *name;
@property(unsafe_unretained) Animal *companion;
- (int)ageGap;
@end

@implementation Animal
- (int)ageGap
{
	return _age - [_companion age];
}
@end

@interface Dog : Animal
@end

@implementation Dog
@end

int main(void)
{
	Animal *pet = [Dog new];
	pet.age = 3;
	pet.name = @"Rex";
	{
		Animal *cat = [Animal new];
		pet.companion = cat;
	}
	printf("%d\n", [pet ageGap]);
}
