// A product of which one matrix is a triangle. internal/kernel/gemm_structure.go is the other side, and says what each kernel makes of that.

// The triangle is that of A as it is read; by the next bit, of B; or otherwise of C and D.
const uint LOWER = 1 << 0, UPPER = 1 << 1, PARTIAL = 1 << 2;
// An input's triangle stands for both. To D's, the other one is added.
const uint MIRRORED = 1 << 4;
// The matrix is Hermitian, or if it is a triangular input its diagonal is of ones.
const uint SPECIAL_DIAGONAL = 1 << 13, CONJUGATE_ALPHA = 1 << 14;

#if SIZE < 4
#define HAS(bits) false
#elif defined(STRUCTURE)
#define HAS(bits) (((STRUCTURE) & (bits)) != 0)
#else
#define HAS(bits) FLAG(bits)
#endif

bool isPartial(uint operand) { return operand < C ? HAS(PARTIAL << operand) : HAS(LOWER | UPPER) && !HAS(3 * PARTIAL); }

// A triangular input's lines have the first terms of a sum, and not the last.
bool hasFirstTerms() { return HAS(LOWER) == isPartial(A); }

bool isWritten(uvec2 at) { return at.x - at.y + (HAS(UPPER) ? ~0u >> 1 : 0) <= (isPartial(D) ? ~0u >> 1 : ~0u); }

// Of C or D, the imaginary part of a Hermitian diagonal is taken for 0.
T meantAt(uvec2 at, T x) {
#ifdef COMPLEX
    if (isPartial(D) && HAS(SPECIAL_DIAGONAL) && at.x == at.y) x.y = 0;
#endif
    return x;
}

// BLAS returns at once here, and so leaves even the diagonal as it is.
bool keepsC(T alpha, T beta) { return isPartial(D) && isNothing(alpha) && isUnit(beta); }
