/* Every form of set_ and get_ vector and matrix. */
#define _GNU_SOURCE
#include <sys/mman.h>

#include "check.h"

static const int16_t source[] = {1, 2, 3, 4, 5, 6};
static int16_t *device, back[8];

static void expect(const int16_t on_device[8], const int16_t on_host[8])
{
    CHECK(memcmp(back, on_host, sizeof back) == 0);
    OK(vkblas_memcpy(back, device, sizeof back, vkblas_memcpy_device_to_host));
    CHECK(memcmp(back, on_device, sizeof back) == 0);
    memset(back, 0, sizeof back);
    OK(vkblas_memcpy(device, back, sizeof back, vkblas_memcpy_host_to_device));
}

#define ROUND_TRIPS(form, ...)                                                               \
    OK(rocblas_set_vector##form(3, 2, source, 2, device, __VA_ARGS__));                      \
    OK(rocblas_get_vector##form(2, 2, device, 6, back, __VA_ARGS__));                        \
    expect((int16_t[8]){1, 0, 0, 3, 0, 0, 5}, (int16_t[8]){1, 0, 0, 5});                     \
    OK(rocblas_set_matrix##form(2, 3, 2, source, 2, device, __VA_ARGS__));                   \
    OK(rocblas_get_matrix##form(2, 2, 2, device, 6, back, __VA_ARGS__));                     \
    expect((int16_t[8]){1, 2, 0, 3, 4, 0, 5, 6}, (int16_t[8]){1, 2, 0, 5, 6})

/* More tries than there is staging memory for, so that a leak would hang. */
static void bad_host_memory(size_t bytes)
{
    char *host = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *other = device_zeros(bytes);
    FAILS(invalid_pointer, "cannot be accessed", vkblas_memcpy(host, other, bytes, vkblas_memcpy_device_to_host));
    CHECK(mprotect(host + bytes / 2, 1, PROT_NONE) == 0);
    for (int i = 0; i < 30; i++)
        FAILS(invalid_pointer, "cannot be accessed", vkblas_memcpy(other, host, bytes, vkblas_memcpy_host_to_device));
}

int main(void)
{
    bad_host_memory(2 << 20);
    bad_host_memory(16 << 20);
    device = device_zeros(sizeof back);
    ROUND_TRIPS(, 3);
    ROUND_TRIPS(_64, 3);
    ROUND_TRIPS(_async, 3, NULL);
    ROUND_TRIPS(_async_64, 3, NULL);

    OK(rocblas_set_vector(0, 2, NULL, 0, NULL, 0));
    OK(rocblas_get_matrix(0, -1, 2, NULL, 0, NULL, 0));
    FAILS(invalid_size, "increment 0", rocblas_set_vector(1, 2, NULL, 0, NULL, 1));
    FAILS(invalid_size, "leading dimension 1", rocblas_set_matrix(2, 2, 2, source, 1, device, 2));
    FAILS(invalid_size, "dst has 16 bytes", rocblas_set_vector(3, 2, source, 1, device, 4));
    GIVES(invalid_pointer, rocblas_get_vector(1, 2, device, 1, NULL, 1));
    GIVES(invalid_pointer, rocblas_get_vector(1, 2, source, 1, back, 1));
    GIVES(invalid_pointer, rocblas_get_vector_64(2, 2, device, 1, back, INT64_MAX));
    FAILS(invalid_value, "never created", rocblas_set_vector_async(1, 2, source, 1, device, 1, (hipStream_t)back));
}
