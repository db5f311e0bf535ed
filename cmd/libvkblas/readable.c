#define _GNU_SOURCE
#include <link.h>
#include <pthread.h>

#include "readable.h"

struct range {
    uintptr_t start, end;
};

static bool holds(struct range r, uintptr_t start, size_t size) { return start >= r.start && start < r.end && size <= r.end - start; }

/* On a stack of the program's own making, such as a coroutine's, this is empty. */
static struct range callers_frames(void)
{
    static __thread struct range stack;
    static __thread bool asked;
    pthread_attr_t attributes;
    if (!asked && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *start;
        size_t size;
        if (pthread_attr_getstack(&attributes, &start, &size) == 0)
            stack = (struct range){(uintptr_t)start, (uintptr_t)start + size};
        pthread_attr_destroy(&attributes);
    }
    asked = true;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return holds(stack, here, 1) ? (struct range){here, stack.end} : (struct range){0};
}

/* The first object is the program, which is never unloaded. */
static int search_the_program(struct dl_phdr_info *program, size_t size, void *wanted)
{
    (void)size;
    const struct range *w = wanted;
    for (const ElfW(Phdr) *p = program->dlpi_phdr; p < program->dlpi_phdr + program->dlpi_phnum; p++) {
        uintptr_t start = program->dlpi_addr + p->p_vaddr;
        if (p->p_type == PT_LOAD && p->p_flags & PF_R && holds((struct range){start, start + p->p_memsz}, w->start, w->end - w->start))
            return 1;
    }
    return -1;
}

bool is_surely_readable(uintptr_t start, size_t size)
{
    return holds(callers_frames(), start, size) || dl_iterate_phdr(search_the_program, &(struct range){start, start + size}) == 1;
}
