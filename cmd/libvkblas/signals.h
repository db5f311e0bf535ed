#ifndef VKBLAS_SIGNALS_H
#define VKBLAS_SIGNALS_H

#include <signal.h>

/* A thread's stay in Go. */
struct visit {
    sigset_t callers_mask;
    struct visit *next;
};

/* signals.c keeps the program's handlers off Go's stacks from the one call to the other. */
void hold_signals(struct visit *visit);
void release_signals(struct visit *visit);

/* faults.c lets Go see its own memory faults from borrow to return, whatever handlers the program has installed.
   A borrow takes system calls, so Go asks for it only before it touches memory that may be bad. */
void note_gos_fault_handlers(void);
void borrow_fault_handlers(void);
void return_fault_handlers(void);

#endif
