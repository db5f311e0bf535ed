/* Threads with handles of their own and a shared one, each with its own last error. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>

#include "check.h"

enum { threads = 8, rounds = 25, n = 100 };

static rocblas_handle shared;
static pthread_barrier_t all_have_failed;

static void *work(void *argument)
{
    const int id = *(int *)argument;
    const float alpha = id;
    CHECK(strcmp(vkblas_last_error(), "") == 0);
    for (int round = 0; round < rounds; round++) {
        float host[n], sum;
        for (int i = 0; i < n; i++)
            host[i] = round;
        rocblas_handle own = new_handle();
        float *x = upload(host, sizeof host);
        OK(rocblas_sscal(own, n, &alpha, x, 1));
        OK(rocblas_destroy_handle(own));
        CHECK(fetch(x + n - 1) == id * round);
        OK(rocblas_sasum(shared, n, x, 1, &sum));
        CHECK(sum == n * id * round);
        OK(vkblas_free(x));
    }

    char mine[32];
    sprintf(mine, "kind %d ", 100 + id);
    GIVES(invalid_value, vkblas_memcpy(NULL, NULL, 1, 100 + id));
    pthread_barrier_wait(&all_have_failed);
    OK(vkblas_synchronize());
    CHECK(strstr(vkblas_last_error(), mine) != NULL);
    return NULL;
}

int main(void)
{
    pthread_t running[threads];
    int ids[threads];
    shared = new_handle();
    pthread_barrier_init(&all_have_failed, NULL, threads);
    for (int i = 0; i < threads; i++) {
        ids[i] = i + 2;
        CHECK(pthread_create(&running[i], NULL, work, &ids[i]) == 0);
    }
    for (int i = 0; i < threads; i++)
        pthread_join(running[i], NULL);
    CHECK(strcmp(vkblas_last_error(), "") == 0);
}
