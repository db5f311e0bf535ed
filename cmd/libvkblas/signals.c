/* A handler without SA_ONSTACK, as signal() installs it, runs on the stack that it interrupts, and a
   goroutine's has no room for it. So a thread blocks the program's signals while it is in Go. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

#include "signals.h"

#define COUNT(array) (sizeof array / sizeof *array)

/* These come from the thread's own work, or from Go's scheduler. */
static const int never_held[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPIPE, SIGURG};
static sigset_t held;

static pthread_mutex_t visits_lock = PTHREAD_MUTEX_INITIALIZER;
static struct visit *visits;

static bool is_held_back(int number)
{
    bool wanted = false;
    pthread_mutex_lock(&visits_lock);
    for (const struct visit *v = visits; v; v = v->next)
        wanted |= !sigismember(&v->callers_mask, number);
    pthread_mutex_unlock(&visits_lock);
    return wanted;
}

/* A call can wait for minutes. This thread takes the signals that have no handler in its place, so that Ctrl-C still works. */
static void *stand_in(void *unused)
{
    sigset_t all, pending;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = 100 * 1000 * 1000}, NULL);
        sigpending(&pending);
        for (int number = 1; number < NSIG; number++) {
            struct sigaction action;
            if (sigismember(&pending, number) == 1 && is_held_back(number) && sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
                sigset_t others = all;
                sigdelset(&others, number);
                pthread_sigmask(SIG_SETMASK, &others, NULL);
                pthread_sigmask(SIG_SETMASK, &all, NULL);
            }
        }
    }
    return unused;
}

static void start(void)
{
    sigfillset(&held);
    for (size_t i = 0; i < COUNT(never_held); i++)
        sigdelset(&held, never_held[i]);
    sigset_t mask;
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &held, &mask);
    /* Without the thread, every signal waits for the end of the call. */
    if (pthread_create(&thread, NULL, stand_in, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

/* Some signals cannot be kept from Go's threads, so their handlers move to the signal stack, as Go moves those
   that it finds at load. Each look is a system call, so a run of calls looks once in a tick of the coarse clock. */
static void move_handlers_to_the_signal_stack(void)
{
    static atomic_long looked;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    long tick = now.tv_sec * 1000000000 + now.tv_nsec;
    if (looked == tick || atomic_exchange(&looked, tick) == tick)
        return;
    const int unblockable[] = {SIGCHLD, SIGPROF, SIGRTMIN, SIGURG, SIGPIPE};
    for (size_t i = 0; i < COUNT(unblockable); i++) {
        struct sigaction action;
        sigaction(unblockable[i], NULL, &action);
        if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN && !(action.sa_flags & SA_ONSTACK)) {
            action.sa_flags |= SA_ONSTACK;
            sigaction(unblockable[i], &action, NULL);
        }
    }
}

void hold_signals(struct visit *visit)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    move_handlers_to_the_signal_stack();
    pthread_sigmask(SIG_SETMASK, &held, &visit->callers_mask);
    pthread_mutex_lock(&visits_lock);
    visit->next = visits;
    visits = visit;
    pthread_mutex_unlock(&visits_lock);
}

void release_signals(struct visit *visit)
{
    pthread_mutex_lock(&visits_lock);
    struct visit **link = &visits;
    while (*link != visit)
        link = &(*link)->next;
    *link = visit->next;
    pthread_mutex_unlock(&visits_lock);
    pthread_sigmask(SIG_SETMASK, &visit->callers_mask, NULL);
}
