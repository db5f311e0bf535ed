/* Pointer arithmetic works, and a wrong pointer gives a status. */
#include "check.h"

static const float values[] = {1, 2, 3, 4, 5, 6}, two = 2;
static void *const wild = (void *)4096;

static void allocation(void)
{
    void *p = wild;
    OK(vkblas_malloc(&p, 0));
    CHECK(p == NULL);
    OK(vkblas_free(NULL));
    FAILS(invalid_pointer, "p is null", vkblas_malloc(NULL, 4));
    FAILS(invalid_pointer, "cannot be accessed", vkblas_malloc(wild, 4));
    p = wild;
    FAILS(memory_error, "limit", vkblas_malloc(&p, SIZE_MAX));
    CHECK(p == NULL);

    char *bytes = device_zeros(9);
    FAILS(invalid_pointer, "4 bytes past the start", vkblas_free(bytes + 4));
    OK(vkblas_free(bytes));
    FAILS(invalid_pointer, "already freed", vkblas_free(bytes));
}

static void memory_info(void)
{
    const size_t size = 300 << 20;
    size_t before, after, total;
    /* Other programs may allocate or free between two readings. */
    int tries = 20;
    do {
        CHECK(tries-- > 0);
        OK(vkblas_mem_get_info(&before, &total));
        void *p = device_zeros(size);
        OK(vkblas_mem_get_info(&after, &total));
        OK(vkblas_free(p));
        OK(vkblas_synchronize());
    } while (after + size / 2 > before);
    CHECK(after > 0 && before < total);
    FAILS(invalid_pointer, "total is null", vkblas_mem_get_info(&after, NULL));
    FAILS(invalid_pointer, "cannot be accessed", vkblas_mem_get_info(wild, &total));
}

static void copies(float *x)
{
    float host[7], *y = device_zeros(sizeof values);
    OK(vkblas_memcpy(y + 1, x + 4, 8, 3));
    OK(vkblas_memcpy(host, y, 16, 2));
    CHECK(host[0] == 0 && host[1] == 5 && host[2] == 6 && host[3] == 0);
    OK(vkblas_memcpy(NULL, NULL, 0, 1));
    FAILS(invalid_value, "kind 4", vkblas_memcpy(y, x, 4, 4));
    FAILS(invalid_size, "src has 24 bytes, and the call needs 28", vkblas_memcpy(host, x, 28, 2));
    FAILS(invalid_size, "dst has 20 bytes", vkblas_memcpy(y + 1, x, SIZE_MAX, 3));
    FAILS(invalid_pointer, "dst", vkblas_memcpy(host, x, 4, 1));
    FAILS(invalid_pointer, "host memory", vkblas_memcpy(y, x, 4, 1));
    FAILS(invalid_pointer, "host memory", vkblas_memcpy(NULL, x, 4, 2));
    FAILS(invalid_value, "overlap", vkblas_memcpy(y + 1, y, 8, 3));
    OK(vkblas_free(y));
}

static void arithmetic(rocblas_handle handle, float *x)
{
    float sums[3];
    OK(rocblas_sasum(handle, 2, x + 3, 2, sums));
    CHECK(sums[0] == 10);
    OK(rocblas_sasum_strided_batched(handle, 2, x + 4, 1, -2, 3, sums));
    CHECK(sums[0] == 11 && sums[1] == 7 && sums[2] == 3);
    FAILS(invalid_size, "steps back past the start", rocblas_sasum_strided_batched(handle, 2, x + 3, 1, -2, 3, sums));

    float a[] = {3, 0}, b[] = {0, 5}, c[2], s[2];
    OK(rocblas_srotg_strided_batched(handle, a + 1, -1, b + 1, -1, c, 1, s, 1, 2));
    CHECK(a[0] == 3 && a[1] == 5 && c[0] == 0 && s[0] == 1 && c[1] == 1 && s[1] == 0);
}

static void host_mode(rocblas_handle handle, float *x)
{
    float sum = -1, *stale = device_zeros(sizeof values), **array = upload(&x, sizeof x);
    OK(vkblas_free(stale));
    FAILS(invalid_pointer, "not in live memory", rocblas_sasum(handle, 6, stale, 1, &sum));
    FAILS(invalid_pointer, "rocblas_sasum: x: ", rocblas_sasum(handle, 6, values, 1, &sum));
    FAILS(invalid_pointer, "x is null", rocblas_sasum(handle, 6, NULL, 1, &sum));
    FAILS(invalid_pointer, "not aligned", rocblas_sasum(handle, 1, (float *)((char *)x + 1), 1, &sum));
    FAILS(invalid_size, "x has 5 elements, and the call needs 6", rocblas_sasum(handle, 6, x + 1, 1, &sum));
    GIVES(invalid_size, rocblas_sasum_64(handle, INT64_MAX, x, INT64_MAX, &sum));
    GIVES(invalid_size, rocblas_sscal_strided_batched_64(handle, 1, &two, x, 1, INT64_MIN, 2));
    GIVES(invalid_pointer, rocblas_sasum_strided_batched_64(handle, 0, x, 1, 0, INT64_MAX, &sum));
    FAILS(invalid_pointer, "not in live memory", rocblas_sscal_batched(handle, 6, &two, &x, 1, 1));
    FAILS(invalid_size, "x has 1 elements", rocblas_sscal_batched(handle, 6, &two, array, 1, 2));
    FAILS(invalid_pointer, "pointer mode is host", rocblas_sasum(handle, 6, x, 1, x));
    FAILS(invalid_pointer, "pointer mode is host", rocblas_sscal(handle, 6, wild, x, 1));
    FAILS(invalid_pointer, "alpha is null", rocblas_sscal(handle, 6, NULL, x, 1));
    FAILS(invalid_pointer, "cannot be accessed", rocblas_sasum(handle, 6, x, 1, (float *)&two));
    float *member = &sum, *nothing = NULL;
    FAILS(invalid_pointer, "b: ", rocblas_srotg_batched(handle, &member, &nothing, &member, &member, 1));
    GIVES(not_implemented, rocblas_srotm_batched(handle, 1, array, 1, array, 1, (const float **)array, 1));
    GIVES(not_implemented, rocblas_scal_ex(handle, 6, &two, (rocblas_datatype)-1, x, rocblas_datatype_f32_r, 1, rocblas_datatype_f32_r));
    CHECK(sum == -1);

    /* What a call does not use may be anything. */
    OK(rocblas_sscal(handle, 0, wild, stale, 1));
    OK(rocblas_sasum(handle, 0, stale, 1, &sum));
    CHECK(sum == 0);
}

static void device_mode(rocblas_handle handle, float *x)
{
    float sum, *y = upload(values, sizeof values);
    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    FAILS(invalid_pointer, "result", rocblas_sasum(handle, 6, x, 1, &sum));
    FAILS(invalid_pointer, "result", rocblas_sasum(handle, 0, x, 1, &sum));
    FAILS(invalid_pointer, "alpha", rocblas_sscal(handle, 6, &two, y, 1));
    FAILS(invalid_size, "result has 1 elements", rocblas_sasum_strided_batched(handle, 3, x, 1, 3, 2, y + 5));
    OK(rocblas_sscal(handle, 5, y + 5, y, 1));
    OK(rocblas_sscal(handle, 6, x + 1, y, 1));
    CHECK(fetch(y) == 12 && fetch(y + 5) == 12);
}

int main(void)
{
    rocblas_handle handle = new_handle();
    float after[6], *x = upload(values, sizeof values);
    allocation();
    memory_info();
    copies(x);
    arithmetic(handle, x);
    host_mode(handle, x);
    device_mode(handle, x);
    OK(vkblas_memcpy(after, x, sizeof after, vkblas_memcpy_device_to_host));
    CHECK(memcmp(after, values, sizeof after) == 0);
}
