// What the kernels share that add alpha·x·yᵀ to one triangle of A, and with TWICE alpha·y·xᵀ too. For a Hermitian A those are x·yᴴ,
// and conj(alpha)·y·xᴴ. Columns, or strips of them, go in pairs from both ends, which all have as many rows. An invocation has UNITS elements.
#define GROUP 128u
#include "lib/stored.glsl"

const uint UPPER = OWN_FLAG, TWICE = OWN_FLAG << 1;
const uint UNITS = 2 * V;

layout(push_constant) uniform Arguments {
    uvec4 alpha;
    Start a, x, y;
    int leading, xStep, yStep, n;
    // A pair has span invocations.
    uint invocations, span, spanMagic, firstPair, pairs, pairsMagic, flags;
    uint unused[5];
} args;

Address matrix, x, y;
uint batch;

// Finds this invocation's problem, and returns its place in a pair and that pair.
ivec2 placeInPairs() {
    uint index = min(gl_GlobalInvocationID.x, args.invocations - 1), pairs = quotient(index, args.span, args.spanMagic);
    batch = quotient(pairs, args.pairs, args.pairsMagic);
    matrix = located(args.a, batch, FLAG(TABLES));
    x = located(args.x, batch, FLAG(TABLES));
    y = located(args.y, batch, FLAG(TABLES));
    return ivec2(index - pairs * args.span, args.firstPair + pairs - batch * args.pairs);
}

// Updates the elements at these places, and reports whether they are to be stored.
bool update(inout T a[UNITS], ivec2 at[UNITS]) {
    T xi[UNITS], yj[UNITS], yi[UNITS], xj[UNITS], changes[UNITS];
    UNROLL(u, UNITS) {
        xi[u] = u == 0 || !IN_ONE_ROW ? load(offsetBy(x, at[u].x * args.xStep)) : xi[0];
        yj[u] = u == 0 || IN_ONE_ROW ? load(offsetBy(y, at[u].y * args.yStep)) : yj[0];
    }
    if (FLAG(TWICE)) UNROLL(u, UNITS) {
        yi[u] = u == 0 || !IN_ONE_ROW ? load(offsetBy(y, at[u].x * args.yStep)) : yi[0];
        xj[u] = u == 0 || IN_ONE_ROW ? load(offsetBy(x, at[u].y * args.xStep)) : xj[0];
    }
    careful = true;
    bool hermitian = FLAG(HERMITIAN);
    T alpha = scalarValue(args.alpha, args.flags, batch);
    EACH(u, UNITS, changes[u] = times(alpha, mul(xi[u], conjugated(yj[u], hermitian))))
    if (FLAG(TWICE)) EACH(u, UNITS, changes[u] = add(changes[u], times(conjugated(alpha, hermitian), mul(yi[u], conjugated(xj[u], hermitian)))))
    EACH(u, UNITS, a[u] = add(a[u], changes[u]))
    UNROLL(u, UNITS) if (hermitian && at[u].x == at[u].y) a[u] = fromReal(realPart(a[u]));
    return !isZero(alpha) && gl_GlobalInvocationID.x < args.invocations;
}
