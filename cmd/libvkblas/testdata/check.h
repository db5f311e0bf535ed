/* What the test programs share. It compiles as C99 and as C++. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vkblas.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == rocblas_status_success)
#define GIVES(status, call) CHECK((call) == rocblas_status_##status)
/* FAILS also looks for the cause in the thread's last message. */
#define FAILS(status, cause, call) (GIVES(status, call), CHECK(strstr(vkblas_last_error(), cause) != NULL))

static inline void check(bool holds, const char *text, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s\nlast error: %s\n", line, text, vkblas_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline rocblas_handle new_handle(void)
{
    rocblas_handle handle;
    OK(rocblas_create_handle(&handle));
    return handle;
}

static inline void *device_zeros(size_t bytes)
{
    void *device;
    OK(vkblas_malloc(&device, bytes));
    return device;
}

static inline void *upload(const void *data, size_t bytes)
{
    void *device = device_zeros(bytes);
    OK(vkblas_memcpy(device, data, bytes, vkblas_memcpy_host_to_device));
    return device;
}

static inline float fetch(const float *device)
{
    float value;
    OK(vkblas_memcpy(&value, device, sizeof value, vkblas_memcpy_device_to_host));
    return value;
}
