/* A library that calls vkblas while dlopen loads it, and again afterwards. */
#include "check.h"

__attribute__((constructor)) static void while_loading(void)
{
    rocblas_handle handle;
    FAILS(internal_error, "dlopen", rocblas_create_handle(&handle));
    FAILS(internal_error, "dlopen", vkblas_synchronize());
}

void after_loading(void)
{
    const float host[] = {3, 4};
    float norm;
    OK(rocblas_snrm2(new_handle(), 2, upload(host, sizeof host), 1, &norm));
    printf("%g\n", norm);
}
