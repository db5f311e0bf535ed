#version 450
#extension GL_GOOGLE_include_directive : require
// result = sqrt(Σ |x|²). Each tile is scaled to its own largest exponent, in
// integers, so nothing overflows, nothing is subnormal, and no guard is needed.
#define NEVER_WATCH
#define Term Real
#include "leaf.glsl"
#include "compensated.glsl"
#include "root.glsl"

// The sum of squares is sum·4^exponent.
struct Acc {
    Sum sum;
    int exponent;
};

const int ZERO_EXPONENT = -4 * BIAS, SPECIAL_EXPONENT = 4 * BIAS;

Acc empty() { return Acc(Sum(0, 0), ZERO_EXPONENT); }

Acc shuffled(Acc acc, uint distance) { return Acc(shuffled(acc.sum, distance), int(shuffled(uint(acc.exponent), distance))); }

// x/4^steps, or 0 where that is far too small to count beside a sum of at least 1.
Real shrunk(Real x, int steps) { return field(x) - 2 * steps >= COARSE ? x - fieldBits(2 * steps) : Real(0); }

Acc merged(Acc left, Acc right) {
    bool leftLeads = left.exponent >= right.exponent;
    Acc leader = leftLeads ? left : right;
    Sum other = leftLeads ? right.sum : left.sum;
    int steps = abs(left.exponent - right.exponent);
    return Acc(plus(leader.sum, Sum(shrunk(other.high, steps), shrunk(other.low, steps))), leader.exponent);
}

#ifdef COMPLEX
const uint PARTS = 2 * V;
Real part(uvec4 packet, uint i) { return element(packet, i / 2)[i % 2]; }
#else
const uint PARTS = V;
Real part(uvec4 packet, uint i) { return element(packet, i); }
#endif
const uint COUNT = TILE * PARTS;

// A part this many binades below its tile's largest is raised to there. Its square is still lost in rounding.
const int NEGLIGIBLE = 30 * REAL_SIZE / 4;

// Above this field, a tile whose squares may be rounded leaves a trace in the
// low sum. So finish can tell an exact overflow from one that may be rounding.
const int HUGE = 2 * BIAS - 16;

int largestField(Real parts[COUNT]) {
    uint largest = 0;
    UNROLL(i, COUNT) largest = max(largest, top(parts[i]));
    return int(largest >> TOP_MANTISSA);
}

Real normalized(Real x, int largest) {
    uint high = uint(max(int(top(x)) - (largest - BIAS << TOP_MANTISSA), BIAS - NEGLIGIBLE << TOP_MANTISSA));
#ifdef DOUBLE
    return packUint2x32(uvec2(uint(x), high));
#else
    return high;
#endif
}

Acc tileSquares(Tile tile) {
    Real parts[COUNT];
    int exponent = 0;
    Real inexact = 0;
#ifdef TYPE_F16
    // Squares of f16 numbers fit f32 as they are.
    UNROLL(i, COUNT) parts[i] = part(tile.x[i / PARTS], i % PARTS);
#else
    UNROLL(i, COUNT) parts[i] = magnitude(part(tile.x[i / PARTS], i % PARTS));
    int largest = largestField(parts);
    if (largest <= NEGLIGIBLE || largest > HUGE) {
        Real bits = 0;
        UNROLL(i, COUNT) bits |= parts[i];
        if (bits == 0) return empty();
        if (largest > 2 * BIAS) {
            Real extreme = 0;
            UNROLL(i, COUNT) extreme = max(extreme, parts[i]);
            return Acc(Sum(extreme, 0), SPECIAL_EXPONENT);
        }
        if (largest <= NEGLIGIBLE) {
            UNROLL(i, COUNT) parts[i] = lifted(parts[i]);
            largest = largestField(parts);
            exponent = -LIFT;
        } else if ((bits & IMPLICIT - 1) != 0) {
            inexact = fieldBits(BIAS - 2 * MANTISSA - 4);
        }
    }
    exponent += largest - BIAS;
    UNROLL(i, COUNT) parts[i] = normalized(parts[i], largest);
#endif
    Real squares;
    SUM_PAIRWISE(squares, i, COUNT, mul(parts[i], parts[i]));
    return Acc(Sum(squares, inexact), exponent);
}

Acc withTile(Acc acc, Tile tile) { return merged(acc, tileSquares(tile)); }

#include "reduce.glsl"

void finish(Acc total, Problem problem) {
    Real norm = magnitude(rounded(total.sum));
    if (norm != 0 && isFinite(norm)) norm = scaled(squareRoot(norm), total.exponent, !isZero(total.sum.low));
    storeReal(resultAddress(problem), norm);
}
