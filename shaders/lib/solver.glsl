// What the solvers share. internal/kernel/solver.go is the other side. Their arithmetic is always careful.
#include "lib/stored.glsl"

// The operand is an array of pointers, as A is with TABLES and B with OUTPUT_TABLE.
const uint LIST_TABLE = 1 << 15;
// These integers have 64 bits.
const uint WIDE_LIST = 1 << 16, WIDE_INFO = 1 << 17;
const uint FUSES = 1 << 26;

// What the invocations of a workgroup hand one another in device memory.
BLOCK(ALIGNMENT) coherent buffer Common { T value; };

Address integerAt(Address first, uint i, bool wide) { return first + (uint64_t(i) << (wide ? 3 : 2)); }

// The integer is not negative.
void storeInteger(Address first, uint i, bool wide, int value) {
    WordOut(integerAt(first, i, wide)).value = value;
    if (wide) WordOut(integerAt(first, i, wide) + 4).value = 0;
}

// One that does not fit reads as -1.
int loadInteger(Address first, uint i, bool wide) {
    Address at = integerAt(first, i, wide);
    uint low = WordIn(at).value, high = WordIn(at + (wide ? 4 : 0)).value;
    return wide && high != 0 ? -1 : int(low);
}

// Divides by d, where n·d < 2^31.
uint inverseOf(int d) { return (1u << 31) / uint(d) + 1; }
int over(int n, uint inverse) {
    uint high, low;
    umulExtended(2 * uint(n), inverse, high, low);
    return int(high);
}

T conjugate(T x) { return conjugated(x, true); }
Real squaredModulus(Real x) { return mul(x, x); }
Real squaredModulus(Pair x) { return add(mul(x.x, x.x), mul(x.y, x.y)); }
Real largestPart(Real x) { return magnitude(x); }
Real largestPart(Pair x) { return max(magnitude(x.x), magnitude(x.y)); }

// Only f64 may use the device's multiply-add: that of f32 flushes subnormals on Polaris and on NVIDIA.
#ifndef NEVER_GUARDED
bool fuses = false;
#endif

#if defined(TYPE_F64)
T plusProduct(T c, T a, T b) { return fuses ? asReal(fma(asFloat(a), asFloat(b), asFloat(c))) : add(c, mul(a, b)); }
T lessProduct(T c, T a, T b) { return fuses ? asReal(fma(-asFloat(a), asFloat(b), asFloat(c))) : sub(c, mul(a, b)); }
#else
#define plusProduct(c, a, b) add(c, mul(a, b))
#define lessProduct(c, a, b) sub(c, mul(a, b))
#endif

#include "lib/newton.glsl"

// Least squares moves a matrix whose largest element is within MARGIN binades of an end of the range away from that, as LAPACK does.
const int MARGIN = MANTISSA + 1;

// Says whether a magnitude is above the low margin, and whether it is in the high one.
bvec2 rangeOf(Real size) { return bvec2(field(size) >= MARGIN, field(size) > 2 * BIAS - MARGIN); }

// The binades for A and B, given their ranges. B follows A down, or the solution would grow on the way.
ivec2 shiftsFor(bvec4 ranges) {
    return ivec2(ranges.y ? -MARGIN : ranges.x ? 0 : 2 * MARGIN, !ranges.z ? 2 * MARGIN : ranges.y || ranges.w ? -MARGIN : 0);
}
