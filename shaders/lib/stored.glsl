// The accessor of a matrix that is stored in part: a triangle or a band, in full, banded or packed storage.
// internal/kernel/stored.go is the other side. A kernel's arguments have flags, and `leading` for this matrix.
// Offsets count elements, and fit an int.
#ifndef ALWAYS_WATCH
#define NEVER_WATCH
#endif
#include "lib/arithmetic.glsl"

// Packed columns grow or shrink by one element each.
const uint GROWS = 1 << 15, SHRINKS = 1 << 16;
const uint UNIT_DIAGONAL = 1 << 17, HERMITIAN = 1 << 18;
// Element (i, j) is read from (j, i) where j < i, and where j >= i. Both make a transpose, and one a symmetric matrix.
const uint FLIPS_BEFORE = 1 << 19, FLIPS_AFTER = 1 << 20;
// A kernel's own flags start here.
const uint OWN_FLAG = 1 << 21;

Address offsetBy(Address at, int elements) { return at + uint64_t(int64_t(elements) * SIZE); }

int columnStart(int j, int leading, uint flags) {
    int curve = int(flags / GROWS & 1) - int(flags / SHRINKS & 1);
    return j * leading + curve * int(uint(j * (j + 1)) >> 1);
}

bool isFlipped(int i, int j, uint flags) { return (flags & (j < i ? FLIPS_BEFORE : FLIPS_AFTER)) != 0; }

T loadStored(Address matrix, int i, int j, int leading, uint flags) {
    ivec2 at = isFlipped(i, j, flags) ? ivec2(j, i) : ivec2(i, j);
    return load(offsetBy(matrix, at.x + columnStart(at.y, leading, flags)));
}

// What stands on the diagonal, given what is stored there.
T diagonalOf(T stored, uint flags) { return (flags & UNIT_DIAGONAL) != 0 ? fromReal(ONE) : (flags & HERMITIAN) != 0 ? fromReal(realPart(stored)) : stored; }

// Element (i, j), given what loadStored found.
T meant(T loaded, int i, int j, uint flags) {
    T x = conjugated(loaded, (flags & CONJUGATE) != 0 || (flags & HERMITIAN) != 0 && isFlipped(i, j, flags));
    return i == j ? diagonalOf(x, flags) : x;
}

// A real scalar multiplies each part alone, so that an Inf in one does not spoil the other.
T times(T scalar, T x) { return mul(scalar, x, isReal(scalar)); }

// alpha·x + beta·y, where what stands beside a zero scalar counts as unread.
T blended(T alpha, T x, T beta, T y) {
    return add(isZero(alpha) ? T(isZero(beta) ? Real(0) : SIGN) : times(alpha, x), isZero(beta) ? T(SIGN) : times(beta, y));
}

// The careful arithmetic is long, so a guarded kernel keeps its loops rolled.
#define EACH(i, count, statement) { if (GUARD) ROLLED(i, count) { statement; } else UNROLL(i, count) { statement; } }
