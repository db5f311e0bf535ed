/* Makes a few calls, the last from an exit handler, and never destroys its handle. */
#include "check.h"

static rocblas_handle handle;
static float *x;

static void call(void) { OK(rocblas_snrm2_strided_batched(handle, 3, x, 1, 3, 2, x + 6)); }

int main(void)
{
    x = device_zeros(8 * sizeof *x);
    atexit(call);
    handle = new_handle();
    printf("%p", (void *)x);
    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    OK(rocblas_set_atomics_mode(handle, rocblas_atomics_not_allowed));
    call();
    OK(rocblas_isamax_64(handle, 0, NULL, 1, (int64_t *)x));
}
