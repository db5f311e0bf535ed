/* What must happen on the caller's own thread, around every call into Go. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "_cgo_export.h"
#include "bridge.h"
#include "float_modes.h"
#include "loader.h"
#include "signals.h"

static pthread_key_t last_error;
/* A forked child has none of the threads of Go or of the driver, so a call there would hang. */
static bool forked;
/* So would one from a signal handler that calls exit in the middle of another. */
static __thread bool inside_call;
static atomic_bool exiting;

static void note_fork(void) { forked = true; }

static bool may_enter_go(void) { return !forked && !inside_call; }

static void enter_go(struct visit *visit)
{
    inside_call = true;
    hold_signals(visit);
}

static void leave_go(struct visit *visit)
{
    return_fault_handlers();
    inside_call = false;
    release_signals(visit);
}

static void run_in_go(void (*function)(void))
{
    if (!may_enter_go())
        return;
    struct visit visit;
    enter_go(&visit);
    function();
    leave_go(&visit);
}

/* A driver's exit handlers free what its running work and its compiler need. */
static void at_exit(void)
{
    if (!may_enter_go())
        return;
    exiting = true;
    run_in_go(goNoteExit);
    run_in_go(goDrain);
}

/* NVIDIA's then unload the driver itself. */
static void before_the_drivers_handlers(void)
{
    at_exit();
    run_in_go(goLeave);
}

static void watch_exit(void) { atexit(before_the_drivers_handlers); }

static void at_thread_end(void *unused)
{
    (void)unused;
    if (syscall(SYS_gettid) == getpid())
        at_exit();
    else
        run_in_go(goDrain);
}

/* glibc's hook for C++ thread_local destructors, which exit runs before any atexit handler. */
extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;

/* A driver may register handlers after ours, so atexit alone is too late. */
static void watch_this_thread(void)
{
    static __thread bool watched;
    if (!watched)
        __cxa_thread_atexit_impl(at_thread_end, NULL, &__dso_handle);
    watched = true;
}

static sigset_t loaders_mask;

/* Go's threads keep the mask that its constructor finds. They must not take the program's signals:
   sigwait would miss them, and a handler that calls exit would enter Go from inside Go. */
__attribute__((constructor(101))) static void before_go_starts(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &loaders_mask);
}

/* Go's constructor is linked first, so it has run by now. */
__attribute__((constructor)) static void at_load(void)
{
    pthread_sigmask(SIG_SETMASK, &loaders_mask, NULL);
    note_gos_fault_handlers();
    watch_this_thread();
    pthread_key_create(&last_error, free);
    pthread_atfork(NULL, NULL, note_fork);
}

/* This runs after the program's own exit handlers and destructors, and so counts their calls. */
__attribute__((destructor)) static void at_unload(void) { run_in_go(goWriteProfiles); }

const char *last_message(void)
{
    const char *message = pthread_getspecific(last_error);
    return message ? message : "";
}

static int call_go(int entry, intptr_t *args, int count, struct reply *reply)
{
    struct float_modes modes;
    use_usual_float_modes(&modes);
    struct visit visit;
    enter_go(&visit);
    int status = goCall(entry, args, count, reply);
    if (exiting)
        goDrain();
    restore_float_modes(&modes);
    leave_go(&visit);
    return status;
}

int forward(int entry, intptr_t *args, int count, int refusal)
{
    struct reply reply = {0};
    int status = refusal;
    if (forked)
        reply.message = strdup("vkblas cannot be used in the child of a fork: load it after the fork, or start a new program");
    else if (inside_call)
        reply.message = strdup("vkblas cannot be used from a signal handler that has interrupted another call");
    else if (is_inside_dlopen())
        reply.message = strdup("vkblas cannot be used from a constructor that dlopen runs: make this call after dlopen has returned");
    else
        status = call_go(entry, args, count, &reply);
    if (reply.message) {
        free(pthread_getspecific(last_error));
        pthread_setspecific(last_error, reply.message);
    }
    watch_this_thread();
    /* Registered once the driver is loaded, this handler runs before most of the driver's own. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (reply.has_device)
        pthread_once(&once, watch_exit);
    return status;
}
