// An AppKit application with ARC: a button runs a block, and a view tells its weak delegate when it has drawn.
// Each click fills a third of the bar, and the third one ends the application.
#import <AppKit/AppKit.h>

enum { CLICKS_TO_FILL = 3 };

@interface BlockButton : NSButton
@property(nonatomic, copy) void (^onClick)(void);
@end

@implementation BlockButton
- (void)setOnClick:(void (^)(void))onClick {
    _onClick = [onClick copy];
    self.target = self;
    self.action = @selector(runBlock:);
}

- (void)runBlock:(id)__attribute__((unused)) sender {
    self.onClick();
}
@end

@protocol BarDelegate
- (void)barDidDraw:(int)clicks;
@end

@interface Bar : NSView
@property(weak) id<BarDelegate> delegate;
@property int clicks;
@end

@implementation Bar
- (void)drawRect:(NSRect)dirty {
    [NSColor.whiteColor set];
    NSRectFill(dirty);
    [NSColor.blueColor set];
    NSRectFill(NSMakeRect(0, 0, NSWidth(_bounds) * self.clicks / CLICKS_TO_FILL, NSHeight(_bounds)));
    [self.delegate barDidDraw:self.clicks];
}
@end

@interface Controller : NSObject <BarDelegate>
@property NSWindow *window;
@property Bar *bar;
@end

@implementation Controller
- (void)showWindow {
    self.window = [[NSWindow alloc] initWithContentRect:NSMakeRect(100, 100, 300, 120)
                                              styleMask:NSTitledWindowMask
                                                backing:NSBackingStoreBuffered
                                                  defer:NO];
    self.window.title = @"Counter";
    // ARC owns the window, so closing it must not release it too.
    self.window.releasedWhenClosed = NO;

    self.bar = [[Bar alloc] initWithFrame:NSMakeRect(0, 0, 300, 30)];
    self.bar.delegate = self;
    [self.window.contentView addSubview:self.bar];

    BlockButton *button = [[BlockButton alloc] initWithFrame:NSMakeRect(100, 45, 100, 40)];
    button.title = @"Count";
    __weak Controller *weakSelf = self;
    button.onClick = ^{ [weakSelf count]; };
    [self.window.contentView addSubview:button];
    [self.window makeKeyAndOrderFront:nil];
}

- (void)count {
    self.bar.clicks++;
    self.bar.needsDisplay = YES;
    if (self.bar.clicks == CLICKS_TO_FILL) [NSApp stop:nil];
}

- (void)barDidDraw:(int)clicks {
    printf("drawn after %d clicks\n", clicks);
    fflush(stdout);
}
@end

int main(void) {
    Bar *bar;
    @autoreleasepool {
        [NSApplication sharedApplication];
        __attribute__((objc_precise_lifetime)) Controller *controller = [Controller new];
        [controller showWindow];
        bar = controller.bar;
        [NSApp run];
        [controller.window close];
    }
    puts(bar.delegate ? "the delegate is still set" : "the delegate is nil");
    return 0;
}
