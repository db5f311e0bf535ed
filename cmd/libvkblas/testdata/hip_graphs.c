/* Stream capture and graph launches. */
#include "hip_check.h"

static const float two = 2;
static rocblas_handle handle;
static hipStream_t stream;

static void begin(void) { HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal)); }

static hipStreamCaptureStatus state(hipStream_t s)
{
    hipStreamCaptureStatus status;
    HIP(hipStreamIsCapturing(s, &status));
    return status;
}

/* The graph is gone before any launch. */
static hipGraphExec_t end(void)
{
    hipGraph_t graph;
    hipGraphExec_t executable;
    HIP(hipStreamEndCapture(stream, &graph));
    HIP(hipGraphInstantiate(&executable, graph, NULL, NULL, 0));
    HIP(hipGraphDestroy(graph));
    HIP_FAILS(InvalidValue, "destroyed", hipGraphDestroy(graph));
    return executable;
}

static void launch(hipGraphExec_t executable)
{
    HIP(hipGraphLaunch(executable, stream));
    HIP(hipStreamSynchronize(stream));
}

static void end_spoiled(const char *cause)
{
    hipGraph_t graph;
    CHECK(state(stream) == hipStreamCaptureStatusInvalidated);
    HIP_FAILS(StreamCaptureInvalidated, cause, hipStreamEndCapture(stream, &graph));
    CHECK(graph == NULL && state(stream) == hipStreamCaptureStatusNone);
}

/* Each launch reads the host's memory anew. */
static void copies(float *host)
{
    float *x;
    host[0] = host[1] = 1;
    begin();
    HIP(hipMallocAsync((void **)&x, 2 * sizeof *x, stream));
    HIP(hipMemsetAsync(x + 1, 0, sizeof *x, stream));
    HIP(hipMemcpyAsync(x, host, sizeof *x, hipMemcpyHostToDevice, stream));
    OK(rocblas_saxpy(handle, 1, &two, x, 1, x + 1, 1));
    HIP(hipMemcpyAsync(host + 1, x + 1, sizeof *x, hipMemcpyDeviceToHost, stream));
    HIP(hipFreeAsync(x, stream));
    hipGraphExec_t executable = end();
    HIP(hipDeviceSynchronize());
    CHECK(host[1] == 1);
    for (host[0] = 3; host[0] < 6; host[0]++) {
        launch(executable);
        CHECK(host[1] == 2 * host[0]);
    }
    HIP(hipGraphExecDestroy(executable));
    HIP_FAILS(InvalidValue, "destroyed", hipGraphLaunch(executable, stream));
}

static void forks_and_nesting(void)
{
    float *x = upload(&two, sizeof two), *outside = upload(&two, sizeof two);
    rocblas_handle other = new_handle();
    hipStream_t branch = new_stream();
    hipEvent_t event = new_event(0);
    OK(rocblas_set_stream(other, branch));
    begin();
    OK(rocblas_sscal(handle, 1, &two, x, 1));
    OK(rocblas_sscal(other, 1, &two, outside, 1));
    HIP(hipEventRecord(event, stream));
    HIP(hipStreamWaitEvent(branch, event, 0));
    OK(rocblas_saxpy(other, 1, &two, outside, 1, x, 1));
    HIP(hipEventRecord(event, branch));
    HIP(hipStreamWaitEvent(stream, event, 0));
    hipGraph_t graph;
    HIP_FAILS(StreamCaptureUnmatched, "another stream", hipStreamEndCapture(branch, &graph));
    CHECK(hipEventSynchronize(event) == hipErrorCapturedEvent && state(branch) == hipStreamCaptureStatusActive);
    hipGraphExec_t inner = end();
    CHECK(state(branch) == hipStreamCaptureStatusNone && fetch(x) == 2 && fetch(outside) == 4);

    begin();
    HIP(hipGraphLaunch(inner, stream));
    HIP(hipGraphLaunch(inner, stream));
    launch(end());
    CHECK(fetch(x) == (2 * 2 + 8) * 2 + 8);
    HIP(hipFree(outside));
    HIP_FAILS(InvalidValue, "was freed", hipGraphLaunch(inner, stream));
}

static void mistakes(void)
{
    float sum, *x = upload(&two, sizeof two);
    hipGraph_t graph;
    HIP_FAILS(StreamCaptureUnsupported, "default stream", hipStreamBeginCapture(NULL, hipStreamCaptureModeRelaxed));
    HIP_FAILS(IllegalState, "no capture", hipStreamEndCapture(stream, &graph));
    begin();
    HIP_FAILS(IllegalState, "already", hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_FAILS(InvalidValue, "not allocated in this capture", hipFreeAsync(x, stream));
    CHECK(hipStreamDestroy(stream) == hipErrorStreamCaptureUnsupported);
    launch(end());

    begin();
    FAILS(invalid_value, "result is on the host", rocblas_sasum(handle, 1, x, 1, &sum));
    FAILS(invalid_value, "spoiled", rocblas_sscal(handle, 1, &two, x, 1));
    end_spoiled("result is on the host");
    begin();
    CHECK(hipStreamSynchronize(stream) == hipErrorStreamCaptureUnsupported);
    end_spoiled("a wait");
    OK(rocblas_sasum(handle, 1, x, 1, &sum));
    CHECK(sum == 2);
}

int main(void)
{
    handle = new_handle();
    stream = new_stream();
    OK(rocblas_set_stream(handle, stream));
    float pageable[2];
    copies(pageable);
    copies(pinned(sizeof pageable));
    forks_and_nesting();
    mistakes();
}
