package capi

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// One of each shape, as rocBLAS declares them, with "rocblas_" and the handle left out.
const rocblasDeclarations = `
hdot(int n, const half *x, int incx, const half *y, int incy, half *result)
zdotc_batched(int n, const double_complex *const x[], int incx, const double_complex *const y[], int incy, int batch_count, double_complex *result)
dotc_strided_batched_ex(int n, const void *x, datatype x_type, int incx, stride stride_x, const void *y, datatype y_type, int incy, stride stride_y, int batch_count, void *result, datatype result_type, datatype execution_type)
nrm2_batched_ex_64(int64_t n, const void *x, datatype x_type, int64_t incx, int64_t batch_count, void *result, datatype result_type, datatype execution_type)
scasum(int n, const float_complex *x, int incx, float *result)
idamin(int n, const double *x, int incx, int *result)
isamax_strided_batched_64(int64_t n, const float *x, int64_t incx, stride stride_x, int64_t batch_count, int64_t *result)
axpy_batched_ex(int n, const void *alpha, datatype alpha_type, const void *x, datatype x_type, int incx, void *y, datatype y_type, int incy, int batch_count, datatype execution_type)
csscal_batched(int n, const float *alpha, float_complex *const x[], int incx, int batch_count)
scopy(int n, const float *x, int incx, float *y, int incy)
dswap(int n, double *x, int incx, double *y, int incy)
crot(int n, float_complex *x, int incx, float_complex *y, int incy, const float *c, const float_complex *s)
rot_batched_ex(int n, void *x, datatype x_type, int incx, void *y, datatype y_type, int incy, const void *c, const void *s, datatype cs_type, int batch_count, datatype execution_type)
crotg_strided_batched(float_complex *a, stride stride_a, float_complex *b, stride stride_b, float *c, stride stride_c, float_complex *s, stride stride_s, int batch_count)
srotm_strided_batched(int n, float *x, int incx, stride stride_x, float *y, int incy, stride stride_y, const float *param, stride stride_param, int batch_count)
srotmg_batched(float *const d1[], float *const d2[], float *const x1[], const float *const y1[], float *const param[], int batch_count)
sdgmm_strided_batched(side side, int m, int n, const float *A, int lda, stride stride_a, const float *x, int incx, stride stride_x, float *C, int ldc, stride stride_c, int batch_count)
tssgemv_batched(operation trans, int m, int n, const float *alpha, const bfloat16 *const A[], int lda, const bfloat16 *const x[], int incx, const float *beta, float *const y[], int incy, int batch_count)
cgeru(int m, int n, const float_complex *alpha, const float_complex *x, int incx, const float_complex *y, int incy, float_complex *A, int lda)`

// declaration leaves out the handle.
func declaration(e Entry) string {
	var params []string
	for _, p := range e.Params[1:] {
		params = append(params, p.String())
	}
	return e.Name + "(" + strings.Join(params, ", ") + ")"
}

func TestDeclarationsAreThoseOfRocBLAS(t *testing.T) {
	declared := map[string]string{}
	for _, e := range Entries {
		if e.Call != nil && e.API == RocBLAS {
			text := strings.ReplaceAll(declaration(e), "rocblas_", "")
			declared[strings.TrimPrefix(e.Name, "rocblas_")] = text
		}
	}
	for want := range strings.SplitSeq(strings.TrimSpace(rocblasDeclarations), "\n") {
		name, _, _ := strings.Cut(want, "(")
		assert.Equal(t, want, declared[name])
	}
	for _, name := range []string{"hshgemv", "sdotc", "sgerc", "asum_ex", "saxpby"} {
		assert.Empty(t, declared[name])
	}
	// 71 typed routines and 6 _ex have three forms, and 4 more have two. Each comes in two widths.
	assert.GreaterOrEqual(t, len(declared), ((71+6)*3+4*2)*2)
}

// One of each way in which rocSOLVER and hipBLAS depart from rocBLAS.
const otherDeclarations = `
rocsolver_dgetrs_batched_64(rocblas_operation trans, int64_t n, int64_t nrhs, double *const A[], int64_t lda, const int64_t *ipiv, rocblas_stride stride_ipiv, double *const B[], int64_t ldb, int64_t batch_count)
rocsolver_cheevj(rocblas_esort esort, rocblas_evect evect, rocblas_fill uplo, rocblas_int n, rocblas_float_complex *A, rocblas_int lda, float abstol, float *residual, rocblas_int max_sweeps, rocblas_int *n_sweeps, float *W, rocblas_int *info)
hipblasSgetrfBatched(int n, float *const A[], int lda, int *ipiv, int *info, int batch_count)
hipblasSgeqrfBatched(int m, int n, float *const A[], int lda, float *const tau[], int *info, int batch_count)
hipblasDgels(hipblasOperation_t trans, int m, int n, int nrhs, double *A, int lda, double *B, int ldb, int *info, int *device_info)
hipblasIcamaxStridedBatched_v2_64(int64_t n, const hipComplex *x, int64_t incx, hipblasStride stride_x, int64_t batch_count, int64_t *result)
hipblasBfdot(int n, const hipblasBfloat16 *x, int incx, const hipblasBfloat16 *y, int incy, hipblasBfloat16 *result)
hipblasZtrsvBatched(hipblasFillMode_t uplo, hipblasOperation_t transA, hipblasDiagType_t diag, int n, const hipblasDoubleComplex *const A[], int lda, hipblasDoubleComplex *const x[], int incx, int batch_count)
hipblasNrm2BatchedEx_v2(int n, const void *x, hipDataType x_type, int incx, int batch_count, void *result, hipDataType result_type, hipDataType execution_type)
hipblasGemmExWithFlags_v2(hipblasOperation_t transA, hipblasOperation_t transB, int m, int n, int k, const void *alpha, const void *A, hipDataType a_type, int lda, const void *B, hipDataType b_type, int ldb, const void *beta, void *C, hipDataType c_type, int ldc, hipblasComputeType_t compute_type, hipblasGemmAlgo_t algo, hipblasGemmFlags_t flags)`

func TestDeclarationsAreThoseOfRocSOLVERAndHipBLAS(t *testing.T) {
	for want := range strings.SplitSeq(strings.TrimSpace(otherDeclarations), "\n") {
		name, _, _ := strings.Cut(want, "(")
		assert.Equal(t, want, declaration(*numbered(numberOf(name))))
	}
}
