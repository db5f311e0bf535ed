/* Living in someone else's process: its floating-point modes, its environment, fork and exit. */
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static rocblas_handle handle;

static void environment(void)
{
    const float nan = NAN;
    float sum;
    setenv("VKBLAS_DEVICE", "no such card", 1);
    FAILS(invalid_value, "no such card", rocblas_create_handle(&handle));
    CHECK(handle == NULL);
    unsetenv("VKBLAS_DEVICE");
    float *x = upload(&nan, sizeof nan);

    setenv("ROCBLAS_CHECK_NUMERICS", "4", 1);
    setenv("ROCBLAS_DEVICE_MEMORY_SIZE", "1000", 1);
    rocblas_handle strict = new_handle();
    unsetenv("ROCBLAS_CHECK_NUMERICS");
    unsetenv("ROCBLAS_DEVICE_MEMORY_SIZE");
    handle = new_handle();
    CHECK(rocblas_is_user_managing_device_memory(strict) && rocblas_is_managing_device_memory(handle));
    GIVES(check_numerics_fail, rocblas_sasum(strict, 1, x, 1, &sum));
    OK(rocblas_sasum(handle, 1, x, 1, &sum));
    OK(rocblas_destroy_handle(strict));
}

/* The program is linked with -ffast-math, so its thread flushes subnormals. */
static void float_modes(void)
{
    const union { uint32_t bits; float value; } tiny = {3}, one = {0x3f800000};
    uint32_t product;
    float *x = upload(&one, sizeof one);
    fesetround(FE_UPWARD);
    feenableexcept(FE_INEXACT | FE_UNDERFLOW);
    OK(rocblas_sscal(handle, 1, &tiny.value, x, 1));
    OK(vkblas_memcpy(&product, x, sizeof product, vkblas_memcpy_device_to_host));
    CHECK(product == tiny.bits && fegetround() == FE_UPWARD);
    fesetenv(FE_DFL_ENV);
}

static void skip_the_drivers_handlers(void) { _exit(EXIT_SUCCESS); }

static void forked_child(void)
{
    int status;
    if (fork() == 0) {
        FAILS(internal_error, "fork", vkblas_synchronize());
        if (handle != NULL)
            atexit(skip_the_drivers_handlers);
        exit(EXIT_SUCCESS);
    }
    CHECK(wait(&status) > 0 && status == 0);
}

static float *last;

static void before_the_librarys_handler(void)
{
    OK(rocblas_sasum(handle, 1, last, 1, last + 1));
    FAILS(internal_error, "cannot be compiled", rocblas_sswap(handle, 1, last, 1, last + 1, 1));
}

static void after_the_librarys_handler(void)
{
    if (handle == NULL)
        return;
    FAILS(internal_error, "may be unloaded", rocblas_sasum(handle, 1, last, 1, last + 1));
    OK(vkblas_free(last));
    OK(rocblas_destroy_handle(handle));
}

int main(void)
{
    atexit(after_the_librarys_handler);
    forked_child();
    environment();
    float_modes();
    forked_child();
    last = device_zeros(2 * sizeof *last);
    atexit(before_the_librarys_handler);

    /* Leave with work both running and queued, in kernels that have not run before. */
    enum { n = 1 << 22 };
    float *x = device_zeros(n * sizeof *x), *result = device_zeros(sizeof *result);
    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    for (int i = 0; i < 20; i++)
        OK(rocblas_snrm2(handle, n, x, 1, result));
    OK(rocblas_sdot(handle, n, x, 1, x, 1, result));
}
