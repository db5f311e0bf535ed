/* What must happen on the caller's own thread, around every call into Go. */
#include <fenv.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"
#include "bridge.h"

enum { internal_error = 6 };

static pthread_key_t last_error;
/* A forked child has none of the threads of Go or of the driver, so a call there would hang. */
static bool forked;

static void note_fork(void) { forked = true; }

static void drain(void *unused)
{
    (void)unused;
    if (!forked)
        goDrain();
}

/* glibc's hook for C++ thread_local destructors, which exit runs before any atexit handler. */
extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;

/* A driver may register exit handlers at any time, and they free what its running work needs. So atexit is too late. */
static void drain_when_this_thread_ends(void)
{
    static __thread bool registered;
    if (!registered)
        __cxa_thread_atexit_impl(drain, NULL, &__dso_handle);
    registered = true;
}

__attribute__((constructor)) static void at_load(void)
{
    drain_when_this_thread_ends();
    pthread_key_create(&last_error, free);
    pthread_atfork(NULL, NULL, note_fork);
}

/* This runs after the program's own exit handlers and destructors, and so counts their calls. */
__attribute__((destructor)) static void at_unload(void)
{
    if (!forked)
        goWriteProfiles();
}

const char *vkblas_last_error(void)
{
    const char *message = pthread_getspecific(last_error);
    return message ? message : "";
}

int forward(int entry, intptr_t *args, int count)
{
    char *message = NULL;
    int status = internal_error;
    if (forked) {
        message = strdup("vkblas cannot be used in the child of a fork: load it after the fork, or start a new program");
    } else {
        /* -ffast-math flushes subnormals and -ffpe-trap traps. Go and the driver expect neither. */
        fenv_t callers;
        fegetenv(&callers);
        fesetenv(FE_DFL_ENV);
        status = goCall(entry, args, count, &message);
        fesetenv(&callers);
    }
    if (message) {
        free(pthread_getspecific(last_error));
        pthread_setspecific(last_error, message);
    }
    drain_when_this_thread_ends();
    return status;
}
