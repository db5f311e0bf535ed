/* What must happen on the caller's own thread, around every call into Go. */
#include <fenv.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"
#include "bridge.h"

enum { success = 0, internal_error = 6 };

static pthread_key_t last_error;
/* A forked child has none of the threads of Go or of the driver, so a call there would hang. */
static bool forked;

static void note_fork(void) { forked = true; }

__attribute__((constructor)) static void at_load(void)
{
    pthread_key_create(&last_error, free);
    pthread_atfork(NULL, NULL, note_fork);
}

/* This runs after the program's own exit handlers and destructors, and so counts their calls. */
__attribute__((destructor)) static void at_unload(void)
{
    if (!forked)
        goWriteProfiles();
}

static void drain(void)
{
    if (!forked)
        goDrain();
}

static void watch_exit(void) { atexit(drain); }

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
    /* The first success has loaded the driver, so this handler runs before the driver's own. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (status == success)
        pthread_once(&once, watch_exit);
    return status;
}
