/* Handlers from plain signal() never run on a goroutine's stack, and a signal without a handler ends a call that waits. */
#define _GNU_SOURCE
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static volatile sig_atomic_t handled[NSIG];

/* Its frame is larger than what a goroutine has to spare, and fits a signal stack. */
static void handler(int number)
{
    volatile char frame[12 << 10];
    for (size_t i = 0; i < sizeof frame; i++)
        frame[i] = -1;
    handled[number]++;
}

static void storm(rocblas_handle handle, float *x, int timer, int number)
{
    signal(number, handler);
    const struct timeval often = {.tv_usec = 200};
    CHECK(setitimer(timer, &(struct itimerval){often, often}, NULL) == 0);
    for (float norm; handled[number] < 200;) {
        OK(rocblas_snrm2(handle, 2, x, 1, &norm));
        CHECK(norm == 5);
        for (int i = 0; i < 100; i++)
            GIVES(invalid_size, rocblas_snrm2(handle, 3, x, 1, &norm));
    }
    CHECK(setitimer(timer, &(struct itimerval){{0, 0}, {0, 0}}, NULL) == 0);
}

/* A log that nobody reads makes a call wait for ever. */
static void wait_in_a_call(void)
{
    int ends[2];
    char path[32];
    CHECK(pipe(ends) == 0);
    sprintf(path, "/dev/fd/%d", ends[1]);
    setenv("ROCBLAS_LAYER", "1", 1);
    setenv("ROCBLAS_LOG_PATH", path, 1);
    rocblas_handle handle = new_handle();
    alarm(2);
    for (;;)
        OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_host));
}

int main(int argc, char **argv)
{
    if (argc > 1)
        wait_in_a_call();
    pid_t waiter = fork();
    if (waiter == 0)
        _exit(execl(argv[0], argv[0], "wait", (char *)NULL));

    const float host[] = {3, 4};
    rocblas_handle handle = new_handle();
    float *x = upload(host, sizeof host);
    storm(handle, x, ITIMER_REAL, SIGALRM);
    storm(handle, x, ITIMER_PROF, SIGPROF);

    int status;
    CHECK(waitpid(waiter, &status, 0) == waiter && WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM);
}
