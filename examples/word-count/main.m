// A Foundation tool with ARC, blocks and a weak reference: it prints the commonest words of its arguments.
#import <Foundation/Foundation.h>

@interface Tally : NSObject
@property(copy) void (^onNewWord)(NSString *word);
- (void)add:(NSString *)word;
- (NSArray<NSString *> *)commonestFirst;
- (NSUInteger)countOf:(NSString *)word;
@end

@implementation Tally {
    NSCountedSet *_words;
}

- (instancetype)init {
    if ((self = [super init])) _words = [NSCountedSet new];
    return self;
}

- (void)add:(NSString *)word {
    [_words addObject:word];
    if ([self countOf:word] == 1 && self.onNewWord) self.onNewWord(word);
}

- (NSUInteger)countOf:(NSString *)word {
    return [_words countForObject:word];
}

- (NSArray<NSString *> *)commonestFirst {
    return [_words.allObjects sortedArrayUsingComparator:^NSComparisonResult(id one, id other) {
        return [@([self countOf:other]) compare:@([self countOf:one])] ?: [(NSString *)one compare:other];
    }];
}

- (void)dealloc {
    puts("the tally is freed");
}
@end

int main(void) {
    __weak Tally *weakTally;
    @autoreleasepool {
        Tally *tally = [Tally new];
        weakTally = tally;
        // Capturing `tally` itself would make a cycle, which `objc-run --leaks` would show.
        tally.onNewWord = ^(NSString *word) {
            printf("word %lu is \"%s\"\n", weakTally.commonestFirst.count, word.UTF8String);
        };
        NSArray<NSString *> *arguments = NSProcessInfo.processInfo.arguments;
        for (NSString *word in [arguments subarrayWithRange:NSMakeRange(1, arguments.count - 1)]) [tally add:word];
        for (NSString *word in tally.commonestFirst) printf("%lu %s\n", [tally countOf:word], word.UTF8String);
    }
    puts(weakTally ? "the weak reference is still set" : "the weak reference is nil");
    return 0;
}
