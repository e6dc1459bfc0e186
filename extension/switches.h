/* The library's switches in the extension. Every file that is linked into it must see the same. */
#ifndef ENGINE_SWITCHES_H
#define ENGINE_SWITCHES_H

#define MK_LIMB64 1
#define MK_FAST 1

/* Nobody glitches a computer that runs Python, but its memory can still fail. So the extension keeps
 * the checks of the key and of the point, and computes nothing twice. */
#define MK_UNCHECKED 1
#define MK_CHECKS_POINTS 1

#endif
