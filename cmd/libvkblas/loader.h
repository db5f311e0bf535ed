#include <stdbool.h>

/* Whether dlopen is running a constructor on this thread, and so holds the lock that the driver's threads need. */
bool is_inside_dlopen(void);
