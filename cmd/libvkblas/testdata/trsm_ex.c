/* trsm_ex in each form. Its inverted blocks are not read, so they may be anything. */
#include "check.h"

#define SHAPE rocblas_side_left, rocblas_fill_lower, rocblas_operation_none, rocblas_diagonal_non_unit, 2, 1, &alpha

int main(void)
{
    rocblas_handle handle = new_handle();
    const float alpha = 2;
    float *a = upload((float[]){2, 1, 0, 4}, 16), *b = upload((float[]){1, 33}, 8);
    void *as = upload(&a, sizeof a), *bs = upload(&b, sizeof b);

    OK(rocblas_trsm_ex(handle, SHAPE, a, 2, b, 2, NULL, 0, rocblas_datatype_f32_r));
    CHECK(fetch(b) == 1 && fetch(b + 1) == 16.25f);
    OK(rocblas_trsm_batched_ex(handle, SHAPE, as, 2, bs, 2, 1, as, 256, rocblas_datatype_f32_r));
    CHECK(fetch(b + 1) == 7.875f);
    OK(rocblas_trsm_strided_batched_ex(handle, SHAPE, a, 2, 0, b, 2, 0, 1, a, 256, 0, rocblas_datatype_f32_r));
    CHECK(fetch(b + 1) == 3.6875f);
    FAILS(not_implemented, "compute_type", rocblas_trsm_ex(handle, SHAPE, NULL, -1, NULL, 0, NULL, 0, rocblas_datatype_f16_r));
    GIVES(invalid_handle, rocblas_trsm_ex(NULL, SHAPE, a, 2, b, 2, NULL, 0, rocblas_datatype_f16_r));
    OK(rocblas_destroy_handle(handle));
}
