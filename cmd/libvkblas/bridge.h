#include <stdint.h>

/* Runs an entry of capi.Entries, and returns a status of its API: the refusal, if Go cannot be entered. */
int forward(int entry, intptr_t *args, int count, int refusal);

/* Why this thread's last failed call failed, or "". */
const char *last_message(void);
