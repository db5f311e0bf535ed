/* Handles, their modes, the size query and the workspace. */
#include "check.h"

static void bad_handles(void)
{
    float result;
    rocblas_handle destroyed = new_handle();
    OK(rocblas_destroy_handle(destroyed));
    rocblas_handle later = new_handle(), bad[] = {NULL, destroyed, (rocblas_handle)1, (rocblas_handle)&result};
    for (int i = 0; i < 4; i++) {
        FAILS(invalid_handle, "rocblas_snrm2: ", rocblas_snrm2(bad[i], 0, NULL, 1, &result));
        GIVES(invalid_handle, rocblas_set_pointer_mode(bad[i], rocblas_pointer_mode_device));
        GIVES(invalid_handle, rocblas_destroy_handle(bad[i]));
        CHECK(!rocblas_is_managing_device_memory(bad[i]));
    }
    GIVES(invalid_handle, rocblas_create_handle(NULL));
    OK(rocblas_destroy_handle(later));
}

static void modes(rocblas_handle handle)
{
    rocblas_handle other = new_handle();
    rocblas_pointer_mode pointers;
    rocblas_atomics_mode atomics;
    OK(rocblas_set_pointer_mode(other, rocblas_pointer_mode_device));
    OK(rocblas_set_atomics_mode(other, rocblas_atomics_not_allowed));
    OK(rocblas_get_pointer_mode(other, &pointers));
    OK(rocblas_get_atomics_mode(other, &atomics));
    CHECK(pointers == rocblas_pointer_mode_device && atomics == rocblas_atomics_not_allowed);
    OK(rocblas_get_pointer_mode(handle, &pointers));
    OK(rocblas_get_atomics_mode(handle, &atomics));
    CHECK(pointers == rocblas_pointer_mode_host && atomics == rocblas_atomics_allowed);
    FAILS(invalid_pointer, "pointer_mode is null", rocblas_get_pointer_mode(handle, NULL));
    OK(rocblas_destroy_handle(other));

    hipStream_t stream = (hipStream_t)&pointers;
    FAILS(invalid_value, "never created", rocblas_set_stream(handle, stream));
    OK(rocblas_set_stream(handle, NULL));
    OK(rocblas_get_stream(handle, &stream));
    CHECK(stream == NULL);
}

enum { n = 1 << 20 };

static size_t query(rocblas_handle handle)
{
    size_t need;
    GIVES(size_query_mismatch, rocblas_stop_device_memory_size_query(handle, &need));
    OK(rocblas_start_device_memory_size_query(handle));
    GIVES(size_query_mismatch, rocblas_start_device_memory_size_query(handle));
    GIVES(size_unchanged, rocblas_sasum(handle, 0, NULL, 1, NULL));
    GIVES(size_increased, rocblas_sasum(handle, n, NULL, 1, NULL));
    GIVES(size_unchanged, rocblas_sasum(handle, n, NULL, 1, NULL));
    GIVES(size_unchanged, rocblas_sscal(handle, n, NULL, NULL, 1));
    GIVES(invalid_pointer, rocblas_stop_device_memory_size_query(handle, NULL));
    CHECK(rocblas_is_device_memory_size_query(handle));
    OK(rocblas_stop_device_memory_size_query(handle, &need));
    CHECK(!rocblas_is_device_memory_size_query(handle) && need > 64 && need % 64 == 0);
    return need;
}

static void workspace(rocblas_handle handle, size_t need)
{
    const float three = 3;
    float *x = device_zeros(n * sizeof *x), sum = 0;
    OK(vkblas_memcpy(x + n - 1, &three, sizeof three, vkblas_memcpy_host_to_device));
    size_t size;
    CHECK(rocblas_is_managing_device_memory(handle));

    OK(rocblas_set_device_memory_size(handle, 1));
    OK(rocblas_get_device_memory_size(handle, &size));
    CHECK(size == 64 && rocblas_is_user_managing_device_memory(handle) && !rocblas_is_managing_device_memory(handle));
    FAILS(memory_error, "workspace has 64 bytes", rocblas_sasum(handle, n, x, 1, &sum));
    OK(rocblas_set_device_memory_size(handle, need));
    OK(rocblas_sasum(handle, n, x, 1, &sum));
    CHECK(sum == 3);

    void *own = device_zeros(need);
    FAILS(invalid_size, "addr has", rocblas_set_workspace(handle, own, need + 1));
    FAILS(invalid_pointer, "addr", rocblas_set_workspace(handle, &size, need));
    CHECK(rocblas_is_user_managing_device_memory(handle));
    OK(rocblas_set_workspace(handle, own, need));
    CHECK(!rocblas_is_user_managing_device_memory(handle) && !rocblas_is_managing_device_memory(handle));
    sum = 0;
    OK(rocblas_sasum(handle, n, x, 1, &sum));
    CHECK(sum == 3);
    OK(vkblas_free(own));
    FAILS(invalid_pointer, "workspace was freed", rocblas_sasum(handle, n, x, 1, &sum));

    OK(rocblas_set_workspace(handle, NULL, 0));
    OK(rocblas_sasum(handle, n, x, 1, &sum));
    FAILS(memory_error, "limit", rocblas_set_device_memory_size(handle, SIZE_MAX));
    CHECK(rocblas_is_managing_device_memory(handle));
}

int main(void)
{
    CHECK(strcmp(vkblas_last_error(), "") == 0);
    CHECK(strcmp(rocblas_status_to_string(rocblas_status_invalid_size), "rocblas_status_invalid_size") == 0);
    CHECK(strcmp(rocblas_status_to_string((rocblas_status)99), "<undefined rocblas_status value>") == 0);
    rocblas_initialize();

    const float seven = 7;
    float *outlives = upload(&seven, sizeof seven);
    bad_handles();
    CHECK(fetch(outlives) == 7);

    rocblas_handle handle = new_handle();
    modes(handle);
    workspace(handle, query(handle));
    OK(rocblas_destroy_handle(handle));
}
