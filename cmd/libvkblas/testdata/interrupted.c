/* Calls exit from the handler of a signal that comes in the middle of a call, as programs do on Ctrl-C. */
#define _GNU_SOURCE
#include <signal.h>
#include <unistd.h>

#include "check.h"

static void leave(int signal) { exit(signal == SIGALRM ? EXIT_SUCCESS : EXIT_FAILURE); }

int main(void)
{
    rocblas_handle handle = new_handle();
    struct sigaction action = {.sa_handler = leave, .sa_flags = SA_ONSTACK};
    CHECK(sigaction(SIGALRM, &action, NULL) == 0);
    ualarm(100000, 0);
    for (float norm;;)
        OK(rocblas_snrm2(handle, 0, NULL, 1, &norm));
}
