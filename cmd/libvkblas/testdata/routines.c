/* Makes the calls in calls.inc on the memory from standard input, which it keeps on the host and on the device.
 * Writes a line for each call, empty or its error, and then the host's memory and the device's. */
#include "hip_check.h"

#define HOST(offset) ((void *)(host + (offset)))
#define DEVICE(offset) ((void *)(device + (offset)))
#define HOST_ARRAY(...) ((void *)(void *[]){__VA_ARGS__})
#define DEVICE_ARRAY(...) upload((void *[]){__VA_ARGS__}, sizeof((void *[]){__VA_ARGS__}))
#define CALL(mode, call) OK(rocblas_set_pointer_mode(handle, mode)), puts((call) ? vkblas_last_error() : "")

int main(void)
{
    char *host = malloc(BYTES);
    CHECK(fread(host, BYTES, 1, stdin) == 1);
    char *device = upload(host, BYTES);
    rocblas_handle handle = new_handle();
#include "calls.inc"
    fwrite(host, BYTES, 1, stdout);
    OK(vkblas_memcpy(host, device, BYTES, vkblas_memcpy_device_to_host));
    fwrite(host, BYTES, 1, stdout);
}
