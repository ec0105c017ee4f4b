/* What happens when a class is loaded under a name that is already taken. */
#ifndef OBJC_RS_DEVELOPER_H
#define OBJC_RS_DEVELOPER_H

#include "Availability.h"

OBJC_RS_BEGIN_DECLS

enum objc_developer_mode_np {
    /** The default: the first class keeps the name, and a warning names both images. */
    objc_developer_mode_user,
    /** For reloading code: the new class takes over from the old. */
    objc_developer_mode_developer
};

/** Sets the mode for images loaded from now on. */
void objc_setDeveloperMode_np(enum objc_developer_mode_np mode);

OBJC_RS_END_DECLS

#endif
