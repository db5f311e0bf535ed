Solving on 2 ranks
- residual: small, see {notes
- { rocblas_function: "nrm2_batched_ex", atomics_mode: atomics_allowed, N: 90, a_type: "f16_r", incx: 2, b_type: "f16_r", batch_count: 3, compute_type: "f32_r", call_count: 7 }
    done
- { rocblas_function: "rocblas_sdgmm_strided_batched", atomics_mode: atomics_not_allowed, side: 'R', M: 4, N: 5, lda: 6, --stride_a: 30, incx: 1, --stride_x: 5, ldc: 7, --stride_c: 35, --batch_count: 3, call_count: 2 }
[rank 1] - { rocblas_function: "rocblas_isamax_batched_64", atomics_mode: atomics_allowed, N: 90, incx: 2, batch_count: 3, call_count: 1 }
- { rocblas_function: "rocblas_sgemm", atomics_mode: atomics_allowed, transA: 'N', transB: 'T', M: 8, N: 8, K: 8, alpha: 1, lda: 8, call_count: 40 }
- { rocblas_function: "rocblas_isamax_batched_64", atomics_mode: atomics_allowed, N: 90, incx: 2, batch_count: 3, call_count: 4 }
- { rocblas_function: "rocblas_caxpy_batched", atomics_mode: atomics_allowed, N: 9, alpha: '(2,-1)', incx: 1, incy: 1, batch: 4, call_count: 1 }
