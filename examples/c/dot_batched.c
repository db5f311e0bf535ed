/* Three dot products in one call, over arrays of device pointers.
 *
 *     cc dot_batched.c $(pkg-config --cflags --libs vkblas) && ./a.out
 */
#include <stdio.h>
#include <stdlib.h>
#include <vkblas.h>

enum { n = 4, batch = 3 };

static void check(rocblas_status status)
{
    if (status != rocblas_status_success) {
        fprintf(stderr, "%s\n", vkblas_last_error());
        exit(EXIT_FAILURE);
    }
}

static void *upload(const void *data, size_t bytes)
{
    void *device;
    check(vkblas_malloc(&device, bytes));
    check(vkblas_memcpy(device, data, bytes, vkblas_memcpy_host_to_device));
    return device;
}

int main(void)
{
    const float rows[batch][n] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    float *matrix = upload(rows, sizeof rows);

    /* Device pointers take arithmetic. The array of them goes to the device too. */
    const float *pointers[batch] = {matrix, matrix + n, matrix + 2 * n};
    const float **x = upload(pointers, sizeof pointers);

    rocblas_handle handle;
    float dots[batch];
    check(rocblas_create_handle(&handle));
    check(rocblas_sdot_batched(handle, n, x, 1, x, 1, batch, dots));
    printf("%g %g %g\n", dots[0], dots[1], dots[2]);

    check(rocblas_destroy_handle(handle));
    check(vkblas_free(x));
    check(vkblas_free(matrix));
    return EXIT_SUCCESS;
}
