#include <stdint.h>

/* Runs an entry of capi.Entries, and returns a status of its API: the refusal, if Go cannot be entered. */
int forward(int entry, intptr_t *args, int count, int refusal);

/* Why this thread's last failed call failed, or "". */
const char *last_message(void);

/* A real number that is passed by value travels as a double's bits. */
static inline intptr_t bits_of(double value)
{
    return (union { double value; intptr_t bits; }){value}.bits;
}
