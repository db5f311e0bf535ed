#include <stdint.h>

/* Runs an entry of capi.Entries, and returns its rocblas_status. */
int forward(int entry, intptr_t *args, int count);
