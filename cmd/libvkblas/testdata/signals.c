/* Blocks signals and collects them with sigwait. A library thread that took one would end the process. */
#define _GNU_SOURCE
#include <signal.h>
#include <unistd.h>

#include "check.h"

int main(void)
{
    /* Go and the driver start their threads before anything is blocked. */
    const float host[] = {3, 4};
    float norm;
    rocblas_handle handle = new_handle();
    OK(rocblas_snrm2(handle, 2, upload(host, sizeof host), 1, &norm));

    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGUSR1};
    sigset_t set;
    CHECK(sigprocmask(SIG_BLOCK, NULL, &set) == 0);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        CHECK(!sigismember(&set, signals[i])); /* the library left our mask alone */
        sigaddset(&set, signals[i]);
    }
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0);

    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        int received;
        CHECK(kill(getpid(), signals[i]) == 0);
        CHECK(sigwait(&set, &received) == 0 && received == signals[i]);
    }
    return EXIT_SUCCESS;
}
