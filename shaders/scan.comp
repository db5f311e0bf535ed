#version 450
#extension GL_GOOGLE_include_directive : require
// Finds the first batch with a NaN, a zero, an Inf and a subnormal, unless the first scalar is 0.
#define NEVER_WATCH
#define COUNTS_BATCHES
const uint X = 1, READS = X, WRITES = 0;
#include "skeleton/elementwise.glsl"

// The second operand is the report: for each kind, the complement of the first batch.
BLOCK(4) coherent buffer Report { uint found[4]; };

#ifdef TYPE_F16
const Real LEAST_NORMAL = (BIAS - 14) << MANTISSA;
#else
const Real LEAST_NORMAL = IMPLICIT;
#endif

bool isInf(Real x) { return magnitude(x) == INF; }
bool isSubnormal(Real x) { return magnitude(x) - 1 < LEAST_NORMAL - 1; }
bool isInf(Pair x) { return isInf(x.x) || isInf(x.y); }
bool isSubnormal(Pair x) { return isSubnormal(x.x) || isSubnormal(x.y); }

uint complement;

bool prepare(uvec3 point, inout T factors[FACTORS]) {
    complement = ~uint(min(args.firstBatch + along(point, args.batchDimension), 0xfffffffeul));
    return !isZero(scalar(0, point));
}

void apply(T factors[FACTORS], inout T x, inout T unused, inout T unusedToo) {
    bvec4 is = bvec4(isNaN(x), isZero(x), isInf(x), isSubnormal(x));
    Report report = Report(args.operands[1].start.base);
    UNROLL(kind, 4) if (is[kind] && report.found[kind] < complement) atomicMax(report.found[kind], complement);
}
