// What a program that keeps records does with Foundation: fills objects by key-value coding, sorts,
// groups and filters them, and takes them through property lists and JSON and back. Built with ARC.
#include "measure.h"

#import <Foundation/Foundation.h>

// Many small documents: Foundation writes a binary property list in time quadratic in the number
// of its dictionaries, and with large ones that single loop would be all that is measured.
enum { ROUNDS = 400, PEOPLE = 30, CITIES = 5, TAGS = 4 };

@interface Person : NSObject
@property(nonatomic, copy) NSString *name, *city;
@property(nonatomic) NSInteger score;
@property(nonatomic, strong) NSArray *tags;
@end

@implementation Person
@end

static NSArray *make_records(void) {
    NSMutableArray *records = [NSMutableArray array];
    for (int i = 0; i < PEOPLE; i++) {
        NSMutableArray *tags = [NSMutableArray array];
        for (int t = 0; t < TAGS; t++) [tags addObject:[NSString stringWithFormat:@"interest %u", next_random() % 100]];
        [records addObject:@{
            @"name" : [NSString stringWithFormat:@"Person number %u", next_random()],
            @"city" : [NSString stringWithFormat:@"City number %d", i % CITIES],
            @"score" : @(i),
            @"tags" : tags,
        }];
    }
    return records;
}

static NSArray *through_property_list(NSArray *records, NSPropertyListFormat format) {
    NSData *data = [NSPropertyListSerialization dataWithPropertyList:records format:format options:0 error:NULL];
    return [NSPropertyListSerialization propertyListWithData:data options:0 format:NULL error:NULL];
}

static NSArray *through_json(NSArray *records) {
    NSData *data = [NSJSONSerialization dataWithJSONObject:records options:0 error:NULL];
    return [NSJSONSerialization JSONObjectWithData:data options:0 error:NULL];
}

static NSArray *people_from(NSArray *records) {
    NSMutableArray *people = [NSMutableArray array];
    for (NSDictionary *record in records) {
        Person *person = [[Person alloc] init];
        [person setValuesForKeysWithDictionary:record];
        [people addObject:person];
    }
    return people;
}

static void query(NSArray *people) {
    NSArray *sorted = [people sortedArrayUsingDescriptors:@[
        [NSSortDescriptor sortDescriptorWithKey:@"city" ascending:YES],
        [NSSortDescriptor sortDescriptorWithKey:@"score" ascending:NO],
    ]];
    NSMutableDictionary *byCity = [NSMutableDictionary dictionary];
    NSCountedSet *tags = [NSCountedSet set];
    for (Person *person in sorted) {
        if (!byCity[person.city]) byCity[person.city] = [NSMutableArray array];
        [byCity[person.city] addObject:person];
        [tags addObjectsFromArray:person.tags];
    }
    REQUIRE(byCity.count == CITIES && tags.count > 0);

    long total = 0;
    for (NSString *city in byCity) total += [[byCity[city] valueForKeyPath:@"@sum.score"] longValue];
    REQUIRE(total == PEOPLE * (PEOPLE - 1L) / 2);

    NSPredicate *low = [NSPredicate predicateWithFormat:@"score < 10"];
    REQUIRE([people filteredArrayUsingPredicate:low].count == 10);
}

int main(void) {
    for (int round = 0; round < ROUNDS; round++) @autoreleasepool {
        NSArray *records = make_records();
        NSArray *copy = through_property_list(records, NSPropertyListXMLFormat_v1_0);
        copy = through_json(through_property_list(copy, NSPropertyListBinaryFormat_v1_0));

        NSArray *people = people_from(copy);
        query(people);

        NSArray *keys = [records[0] allKeys];
        NSMutableArray *saved = [NSMutableArray array];
        for (Person *person in people) [saved addObject:[person dictionaryWithValuesForKeys:keys]];
        REQUIRE([saved isEqual:records]);
    }
    return 0;
}
