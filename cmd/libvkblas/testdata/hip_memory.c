/* HIP's allocations, copies and memsets, against the same work done on the host. */
#include "hip_check.h"

enum { size = 1024 };
enum place { pageable, in_pinned, on_device, places };
static unsigned char *memory[places][2], before[2][size], after[size];

static void reset(enum place to, enum place from)
{
    HIP(hipMemcpy(memory[to][0], before[0], size, hipMemcpyDefault));
    HIP(hipMemcpy(memory[from][1], before[1], size, hipMemcpyDefault));
    memcpy(after, before[0], size);
}

static void expect(enum place place)
{
    unsigned char found[size];
    HIP(hipMemcpy(found, memory[place][0], size, hipMemcpyDefault));
    CHECK(memcmp(found, after, size) == 0);
}

/* The shapes have odd bytes at either end, whole words, and enough rows for a kernel. */
static const struct shape { size_t at, pitch, width, height; } shapes[] = {
    {0, 64, 64, 1}, {1, 2, 2, 1}, {3, 9, 7, 5}, {1, 13, 13, 3}, {4, 24, 16, 20}, {2, 10, 6, 30}, {5, 8, 0, 3}, {5, 8, 3, 0},
};
#define EACH_SHAPE(s) for (const struct shape *s = shapes; s < shapes + sizeof shapes / sizeof *shapes; s++)

static void copies(enum place to, enum place from, hipStream_t stream)
{
    const hipMemcpyKind exact = (hipMemcpyKind)((to == on_device) + 2 * (from == on_device));
    unsigned char *dst = memory[to][0], *src = memory[from][1];
    EACH_SHAPE(s) {
        reset(to, from);
        if (stream)
            HIP(hipMemcpy2DAsync(dst + s->at, s->pitch, src, s->pitch + 4, s->width, s->height, hipMemcpyDefault, stream));
        else
            HIP(hipMemcpy2D(dst + s->at, s->pitch, src, s->pitch + 4, s->width, s->height, exact));
        for (size_t row = 0; row < s->height; row++)
            memcpy(after + s->at + row * s->pitch, before[1] + row * (s->pitch + 4), s->width);
        expect(to);
    }
    reset(to, from);
    HIP(stream ? hipMemcpyAsync(dst + 1, src + 2, 99, exact, stream) : hipMemcpyWithStream(dst + 1, src + 2, 99, exact, stream));
    memcpy(after + 1, before[1] + 2, 99);
    HIP(stream ? hipStreamSynchronize(stream) : hipSuccess);
    CHECK(to == on_device || memcmp(dst, after, size) == 0);
    expect(to);
}

static void memsets(enum place place, int value)
{
    unsigned char *dst = memory[place][0];
    EACH_SHAPE(s) {
        reset(place, place);
        HIP(hipMemset2D(dst + s->at, s->pitch, value, s->width, s->height));
        HIP(hipMemsetAsync(dst + 900 + s->at, value + 1, s->width, NULL));
        for (size_t row = 0; row < s->height; row++)
            memset(after + s->at + row * s->pitch, value, s->width);
        memset(after + 900 + s->at, value + 1, s->width);
        expect(place);
    }
    HIP(hipMemsetD32(dst + 4, 0x64636261, 2));
    memcpy(after + 4, "abcdabcd", 8);
    expect(place);
}

static void within_one_allocation(void)
{
    unsigned char *x = memory[on_device][0];
    reset(on_device, on_device);
    HIP(hipMemcpy2D(x + 8, 16, x, 16, 8, 2, hipMemcpyDeviceToDevice));
    memcpy(after + 8, after, 8);
    memcpy(after + 24, after + 16, 8);
    expect(on_device);
    HIP_FAILS(InvalidValue, "overlap", hipMemcpy2D(x + 4, 16, x, 16, 8, 2, hipMemcpyDeviceToDevice));
}

static void mistakes(void)
{
    unsigned char *x = memory[on_device][0], *host = memory[in_pinned][0];
    void *p = x;
    HIP_FAILS(OutOfMemory, "limit", hipMalloc(&p, SIZE_MAX));
    CHECK(p == NULL);
    HIP_FAILS(OutOfMemory, "limit", hipHostMalloc(&p, SIZE_MAX, 0));
    HIP_FAILS(InvalidValue, "flags 0x100", hipHostMalloc(&p, 4, 0x100));
    HIP_FAILS(InvalidValue, "p is null", hipMalloc(NULL, 4));
    HIP_FAILS(InvalidValue, "not from hipMalloc", hipFree(host));
    HIP_FAILS(InvalidValue, "not from hipHostMalloc", hipHostFree(x));
    HIP_FAILS(InvalidValue, "dst has 1023 bytes", hipMemset(x + 1, 0, size));
    HIP_FAILS(InvalidValue, "src has 1024 bytes", hipMemcpy(after, host, size + 1, hipMemcpyHostToHost));
    HIP_FAILS(InvalidValue, "dst has 1024 bytes", hipMemset2D(x, SIZE_MAX, 0, 1, SIZE_MAX));
    HIP_FAILS(InvalidValue, "not in live memory", hipMemset(after, 0, 1));
    HIP_FAILS(InvalidValue, "not aligned", hipMemsetD32(x + 2, 0, 1));
    HIP_FAILS(InvalidValue, "host memory", hipMemcpy((void *)4096, x, 4, hipMemcpyDefault));
    HIP_FAILS(InvalidValue, "cannot be accessed", hipMemcpy((void *)"constant", after, 4, hipMemcpyHostToHost));
    HIP_FAILS(InvalidPitchValue, "src has a pitch of 3", hipMemcpy2D(x, 8, after, 3, 4, 2, hipMemcpyHostToDevice));
    HIP_FAILS(InvalidMemcpyDirection, "kind 5", hipMemcpy(x, after, 4, (hipMemcpyKind)5));
    HIP_FAILS(NotSupported, "one address", hipMallocManaged(&p, 4, hipMemAttachGlobal));
    HIP_FAILS(NotSupported, "only hipHostMalloc", hipHostRegister(after, size, 0));
    CHECK(hipHostUnregister(after) == hipErrorHostMemoryNotRegistered);
}

static void pinned_operands(void)
{
    float *x = pinned(3 * sizeof *x), *seen;
    x[0] = 3, x[1] = 4;
    HIP(hipHostGetDevicePointer((void **)&seen, x + 1, 0));
    rocblas_handle handle = new_handle();
    OK(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device));
    OK(rocblas_snrm2(handle, 2, x, 1, seen + 1));
    /* A free waits, as in HIP. */
    HIP(hipFree(device_zeros(1)));
    CHECK(x[2] == 5);

    hipPointerAttribute_t a;
    HIP(hipPointerGetAttributes(&a, x + 1));
    CHECK(a.type == hipMemoryTypeHost && a.hostPointer == x + 1 && a.devicePointer == seen && a.device == 0);
    HIP(hipPointerGetAttributes(&a, memory[on_device][0]));
    CHECK(a.type == hipMemoryTypeDevice && a.devicePointer == memory[on_device][0] && a.hostPointer == NULL);
    HIP(hipPointerGetAttributes(&a, &a));
    CHECK(a.type == hipMemoryTypeUnregistered);
    CHECK(rocblas_pointer_to_mode(memory[on_device][0]) == rocblas_pointer_mode_device && rocblas_pointer_to_mode(x) == rocblas_pointer_mode_host);
    HIP(hipHostFree(x));
    FAILS(invalid_pointer, "not in live memory", rocblas_snrm2(handle, 2, x, 1, seen));
}

int main(void)
{
    hipStream_t stream = new_stream();
    size_t pitch;
    for (int i = 0; i < 2; i++) {
        memory[pageable][i] = malloc(size);
        memory[in_pinned][i] = pinned(size);
        for (int k = 0; k < size; k++)
            before[i][k] = rand();
    }
    HIP(hipMallocAsync((void **)&memory[on_device][0], size, stream));
    HIP(hipMallocPitch((void **)&memory[on_device][1], &pitch, 200, 4));
    CHECK(pitch == 256);
    for (enum place to = 0; to < places; to++)
        for (enum place from = 0; from < places; from++) {
            copies(to, from, NULL);
            copies(to, from, stream);
        }
    memsets(on_device, 0);
    memsets(on_device, 0x1a5);
    memsets(in_pinned, -1);
    within_one_allocation();
    mistakes();
    pinned_operands();
    HIP(hipFreeAsync(memory[on_device][0], stream));
    HIP_FAILS(InvalidValue, "already freed", hipFree(memory[on_device][0]));
}
