#version 450
#extension GL_GOOGLE_include_directive : require
// result = sqrt(Σ |x|²). A leaf sums plain squares. If their sum is too large or too small
// to trust, it starts again and scales each packet by its own exponent, in integers.
// No subnormal can change either sum, so nrm2 needs no guard.
#define NEVER_WATCH
#define Term Real
#include "skeleton/vectors.glsl"
#include "lib/compensated.glsl"
#include "lib/root.glsl"

// The sum of squares is sum·4^exponent.
struct Acc {
    Sum sum;
    int exponent;
};

Acc empty() { return Acc(Sum(0, 0), 0); }

Acc shuffled(Acc acc, uint distance) { return Acc(shuffled(acc.sum, distance), int(shuffled(uint(acc.exponent), distance))); }

// x/4^steps, or 0 where that is far too small to count beside any sum that is trusted.
Real shrunk(Real x, int steps) { return field(x) - 2 * steps >= COARSE ? x - fieldBits(2 * steps) : Real(0); }

Acc merged(Acc left, Acc right) {
    if (left.exponent != right.exponent) {
        bool leftLeads = right.sum.high == 0 || left.sum.high != 0 && left.exponent > right.exponent;
        Sum other = leftLeads ? right.sum : left.sum;
        int steps = abs(left.exponent - right.exponent);
        if (!leftLeads) left = right;
        right.sum = Sum(shrunk(other.high, steps), shrunk(other.low, steps));
    }
    return Acc(plus(left.sum, right.sum), left.exponent);
}

#ifdef COMPLEX
const uint PARTS = 2 * V;
Real part(uvec4 packet, uint i) { return element(packet, i / 2)[i % 2]; }
#else
const uint PARTS = V;
Real part(uvec4 packet, uint i) { return element(packet, i); }
#endif

// The OR of all that a leaf has loaded, to tell zeros from numbers whose squares underflow.
uvec2 seen = uvec2(0);

// The small constant swallows any square that a device might flush.
Real twoSquares(uvec4 packet, uint pair) {
    Real a = part(packet, 2 * pair), b = part(packet, 2 * pair + 1);
    return add(add(mul(a, a), fieldBits(COARSE)), mul(b, b));
}

Acc withTile(Acc acc, Tile tile) {
    const uint PAIRS = PARTS / 2, COUNT = TILE * PAIRS;
    UNROLL(k, TILE) seen |= tile.x[k].xy | tile.x[k].zw;
    Real squares;
    SUM_PAIRWISE(squares, i, COUNT, twoSquares(tile.x[i / PAIRS], i % PAIRS));
    return Acc(plus(acc.sum, squares), 0);
}

// A part this many binades below its packet's largest is raised to there. Its square is still lost in rounding.
const int NEGLIGIBLE = 30 * REAL_SIZE / 4;

Real normalized(Real x, int largest) { return Real(max(Signed(x - fieldBits(largest - BIAS)), Signed(fieldBits(BIAS - NEGLIGIBLE)))); }

Acc scaledSquares(uvec4 packet) {
    Real parts[PARTS], extreme = 0, bits = 0;
    UNROLL(i, PARTS) {
        parts[i] = magnitude(part(packet, i));
        extreme = max(extreme, parts[i]);
        bits |= parts[i];
    }
    if (extreme == 0) return empty();
    if (!isFinite(extreme)) return Acc(Sum(extreme, 0), 4 * BIAS);
    int lift = field(extreme) <= NEGLIGIBLE ? LIFT : 0;
    if (lift != 0) {
        UNROLL(i, PARTS) parts[i] = lifted(parts[i]);
        extreme = lifted(extreme);
    }
    UNROLL(i, PARTS) parts[i] = normalized(parts[i], field(extreme));
    Real squares;
    SUM_PAIRWISE(squares, i, PARTS, mul(parts[i], parts[i]));
    // Squares that may be rounded leave a trace, so that finish can tell an exact overflow.
    Real trace = (bits & (IMPLICIT - 1)) != 0 ? fieldBits(BIAS - 2 * MANTISSA - 4) : Real(0);
    return Acc(Sum(squares, trace), field(extreme) - BIAS - lift);
}

// Between these fields a sum dwarfs the small constants, and 2^36 such sums do not overflow.
const int LEAST_TRUSTED = COARSE + MANTISSA + 17, MOST_TRUSTED = 2 * BIAS - 37;

#define REDOES_LEAVES
Acc settled(Acc acc, Leaf leaf) {
    if (uint(field(acc.sum.high) - LEAST_TRUSTED) <= MOST_TRUSTED - LEAST_TRUSTED) return acc;
    acc = empty();
    Real bits = 0;
    UNROLL(i, PARTS / 2) bits |= part(seen.xyxy, i);
    if (isZero(bits)) return acc;
    EACH_TILE(first, leaf) {
        Tile tile = loadTile(leaf, first);
        ROLLED(k, TILE) {
            acc = merged(acc, scaledSquares(tile.x[0]));
            UNROLL(i, TILE - 1) tile.x[i] = tile.x[i + 1];
        }
    }
    return acc;
}

#include "skeleton/reduce.glsl"

void finish(Acc total, Problem problem) {
    Real norm = magnitude(rounded(total.sum));
    if (norm != 0 && isFinite(norm)) norm = squareRoot(norm);
    if (total.exponent != 0) norm = scaled(norm, total.exponent, !isZero(total.sum.low));
#ifdef HALF
    if (FLAG(WIDE_OUTPUT)) PartOut(resultAddress(problem)).value = norm;
    else
#endif
    storeReal(resultAddress(problem), norm);
}
