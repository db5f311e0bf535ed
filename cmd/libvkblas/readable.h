#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether the bytes are in this thread's callers' frames or in the program's own image, where a read cannot fault. It makes no system call. */
bool is_surely_readable(uintptr_t start, size_t size);
