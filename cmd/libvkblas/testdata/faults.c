/* Every kind of bad host pointer gives a status, whoever handles SIGSEGV, and the program's own faults stay its own. */
#define _GNU_SOURCE
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

/* Transfers of this size are copied by other threads. */
enum { large = 12 << 20 };

static rocblas_handle handle;
static float *x;
static char *unreadable, *read_only, *holed, *past_a_files_end;

static char *map(int protection, int flags, int file)
{
    char *memory = mmap(NULL, large, protection, flags, file, 0);
    CHECK(memory != MAP_FAILED);
    return memory;
}

static void refuses_to_write(void *bad)
{
    float good[] = {3, 4, 0}, *members[] = {good, good + 1, good + 2, bad};
    GIVES(invalid_pointer, rocblas_sasum(handle, 1, x, 1, bad));
    GIVES(invalid_pointer, rocblas_sasum(handle, 0, x, 1, bad));
    GIVES(invalid_pointer, rocblas_srotg(handle, good, bad, good + 1, good + 2));
    GIVES(invalid_pointer, rocblas_srotg_batched(handle, members, members + 1, members + 2, members + 3, 1));
    GIVES(invalid_pointer, rocblas_get_pointer_mode(handle, bad));
    GIVES(invalid_pointer, vkblas_malloc(bad, 4));
    GIVES(invalid_pointer, vkblas_memcpy(bad, x, 4, vkblas_memcpy_device_to_host));
    GIVES(invalid_pointer, vkblas_memcpy(bad, x, large, vkblas_memcpy_device_to_host));
    GIVES(invalid_pointer, rocblas_get_vector(2, 4, x, 1, bad, 3));
}

static void refuses_to_read(void *bad)
{
    GIVES(invalid_pointer, rocblas_sscal(handle, 1, bad, x, 1));
    GIVES(invalid_pointer, rocblas_srotg_batched(handle, bad, bad, bad, bad, 1));
    GIVES(invalid_pointer, vkblas_memcpy(x, bad, 4, vkblas_memcpy_host_to_device));
    GIVES(invalid_pointer, rocblas_set_matrix(2, 2, 4, bad, 3, x, 2));
}

static void bad_pointers(void)
{
    void *const wild[] = {(void *)8, (void *)0x0123456789abcd00, (void *)0xffff800000001000, unreadable, past_a_files_end};
    for (size_t i = 0; i < sizeof wild / sizeof *wild; i++) {
        refuses_to_read(wild[i]);
        refuses_to_write(wild[i]);
    }
    refuses_to_write(read_only);
    OK(vkblas_memcpy(x, read_only, large, vkblas_memcpy_host_to_device));
    GIVES(invalid_pointer, vkblas_memcpy(x, holed, large, vkblas_memcpy_host_to_device));
    GIVES(invalid_pointer, vkblas_memcpy(holed, x, large, vkblas_memcpy_device_to_host));
    GIVES(invalid_pointer, rocblas_sasum_strided_batched(handle, 0, x, 1, 0, large / 4, (float *)holed));
}

static __thread sigjmp_buf *recovery;

static void programs_handler(int number)
{
    if (recovery == NULL)
        _exit(number);
    siglongjmp(*recovery, 1);
}

static volatile bool done;

static void *fault_again_and_again(void *unused)
{
    sigjmp_buf here;
    recovery = &here;
    sigsetjmp(here, 1);
    usleep(50);
    if (!done)
        *(volatile char *)unreadable = 1;
    return unused;
}

int main(void)
{
    handle = new_handle();
    x = device_zeros(large);
    const int anonymous = MAP_PRIVATE | MAP_ANONYMOUS;
    unreadable = map(PROT_NONE, anonymous, -1);
    read_only = map(PROT_READ, anonymous, -1);
    holed = map(PROT_READ | PROT_WRITE, anonymous, -1);
    CHECK(mprotect(holed + large / 2, 1, PROT_NONE) == 0);
    past_a_files_end = map(PROT_READ | PROT_WRITE, MAP_SHARED, fileno(tmpfile()));
    bad_pointers();

    signal(SIGSEGV, programs_handler);
    signal(SIGBUS, programs_handler);
    pthread_t other;
    CHECK(pthread_create(&other, NULL, fault_again_and_again, NULL) == 0);
    bad_pointers();
    done = true;
    CHECK(pthread_join(other, NULL) == 0);
    CHECK(signal(SIGSEGV, SIG_DFL) == programs_handler && signal(SIGBUS, SIG_DFL) == programs_handler);

    sigset_t all;
    sigfillset(&all);
    CHECK(pthread_sigmask(SIG_SETMASK, &all, NULL) == 0);
    bad_pointers();
}
