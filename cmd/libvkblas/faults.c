/* Go turns a bad host pointer into a status by catching the fault, which costs a transfer nothing. A program that
   installs handlers of its own, as gfortran's does, lends them for the length of a call and gets all other faults. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#include "signals.h"

static struct fault {
    int number;
    struct sigaction gos, programs;
    bool replaced, borrowed;
} faults[] = {{.number = SIGSEGV}, {.number = SIGBUS}};

#define EACH_FAULT(f) for (struct fault *f = faults; f < faults + sizeof faults / sizeof *faults; f++)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int borrowers;
static __thread bool borrowing;

/* The linker's names for the ends of this library's code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), __etext[] __attribute__((visibility("hidden")));

static bool is_in_this_library(const ucontext_t *context)
{
#if defined(__x86_64__)
    uintptr_t at = context->uc_mcontext.gregs[REG_RIP];
#else
    uintptr_t at = context->uc_mcontext.pc;
#endif
    return at >= (uintptr_t)__ehdr_start && at < (uintptr_t)__etext;
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    const struct fault *f = &faults[number == SIGBUS];
    bool was_sent = info->si_code <= 0;
    const struct sigaction *action = !was_sent && is_in_this_library(context) ? &f->gos : &f->programs;
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN || action->sa_flags & SA_RESETHAND) {
        /* Only the kernel can do these. The fault comes again on return. */
        sigaction(number, action, NULL);
        if (was_sent)
            raise(number);
    } else if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, info, context);
    } else {
        action->sa_handler(number);
    }
}

void note_gos_fault_handlers(void)
{
    EACH_FAULT(f)
        sigaction(f->number, NULL, &f->gos);
}

void borrow_fault_handlers(void)
{
    if (borrowing)
        return;
    borrowing = true;
    pthread_mutex_lock(&lock);
    borrowers++;
    EACH_FAULT(f) {
        if (!f->replaced) {
            sigaction(f->number, NULL, &f->programs);
            f->replaced = f->programs.sa_sigaction != f->gos.sa_sigaction;
        }
        if (f->replaced && !f->borrowed) {
            struct sigaction ours = f->gos, found;
            ours.sa_sigaction = on_fault;
            sigaction(f->number, &ours, &found);
            /* A program that saved ours during a call, and put it back later, meant the one behind it. */
            if (found.sa_sigaction != on_fault)
                f->programs = found;
            f->borrowed = true;
        }
    }
    pthread_mutex_unlock(&lock);
}

void return_fault_handlers(void)
{
    if (!borrowing)
        return;
    borrowing = false;
    pthread_mutex_lock(&lock);
    borrowers--;
    EACH_FAULT(f) {
        if (borrowers > 0 || !f->borrowed)
            continue;
        struct sigaction found;
        sigaction(f->number, &f->programs, &found);
        /* Another thread has installed a newer one meanwhile. */
        if (found.sa_sigaction != on_fault)
            sigaction(f->number, &found, NULL);
        f->borrowed = false;
    }
    pthread_mutex_unlock(&lock);
}
