#version 450
#extension GL_GOOGLE_include_directive : require
// y = alpha·op(A)·x + beta·y, with one invocation for each element of y. With FOLDS, A holds the tiles' partial sums.
// A workgroup takes a part of one problem, or several whole ones, and for those y may be x.
#include "skeleton/matvec.glsl"

// The terms of a row are dealt to LANES invocations in turn, whose sums are then added in order.
const uint DEALT = OWN_FLAG << 1, LANES = 16;

shared T parts[GROUP];

#ifdef FOLDS
const uint AT_ONCE = 64 / SIZE;

T sumOf(int i, uint batch, int lane, int lanes) {
    Address partials = offsetBy(strided(args.a, batch), i);
    int last = min(i / SIDE + tilesOf(args.above), tilesOf(args.columns) - 1) - firstTile(i / SIDE);
    T sum = T(0);
    [[dont_unroll]] for (int slot = lane; slot <= last; slot += int(AT_ONCE) * lanes) {
        T terms[AT_ONCE];
        UNROLL(k, AT_ONCE) terms[k] = load(advanced(partials, min(slot + int(k) * lanes, last), int64_t(args.rows) * SIZE));
        EACH(k, AT_ONCE, sum = add(sum, slot + int(k) * lanes <= last ? terms[k] : T(SIGN)))
    }
    return sum;
}

bool liesAlongRows() { return false; }
#else
const uint AT_ONCE = SIZE == 4 ? 8 : SIZE == 8 ? 6 : 2;

T plusTerm(T sum, T a, T x, int i, int j, int last) { return add(sum, j <= last ? mul(meant(a, i, j, args.flags), x) : T(SIGN)); }

T sumOf(int i, uint batch, int lane, int lanes) {
    Address matrix = located(args.a, batch, FLAG(TABLES)), vector = located(args.x, batch, FLAG(X_TABLE));
    int last = min(i + args.above, args.columns - 1);
    T sum = T(0);
    [[dont_unroll]] for (int j = max(i - args.below, 0) + lane; j <= last; j += int(AT_ONCE) * lanes) {
        T a[AT_ONCE], x[AT_ONCE];
        UNROLL(k, AT_ONCE) {
            int column = min(j + int(k) * lanes, last);
            a[k] = loadStored(matrix, i, column, args.leading, args.flags);
            x[k] = load(offsetBy(vector, column * args.xStep));
        }
        EACH(k, AT_ONCE, sum = plusTerm(sum, a[k], x[k], i, j + int(k) * lanes, last))
    }
    return sum;
}

bool liesAlongRows() { return FLAG(FLIPS_AFTER); }
#endif

void main() {
    careful = true;
    uint row = gl_LocalInvocationID.x, rows = FLAG(DEALT) ? GROUP / LANES : GROUP, lane = 0;
    if (FLAG(DEALT)) {
        lane = liesAlongRows() ? row % LANES : row / (GROUP / LANES);
        row = liesAlongRows() ? row / LANES : row % (GROUP / LANES);
    }
    uint problem = quotient(row, args.span, args.spanMagic), perGroup = quotient(rows, args.span, args.spanMagic);
    uint batch = gl_WorkGroupID.y * perGroup + problem;
    int i = int(args.first + gl_WorkGroupID.x * rows + row - problem * args.span);
    bool works = problem < perGroup && batch < args.batches && i < args.rows, stores = works && lane == 0;
    batch = min(batch, args.batches - 1);
    i = min(i, args.rows - 1);

    Address at = offsetBy(located(args.y, batch, FLAG(OUTPUT_TABLE)), i * args.yStep);
    T alpha = scalarValue(args.scalars[0], args.flags, batch), beta = scalarValue(args.scalars[1], args.flags >> 1, batch);
    T old = T(0), sum = T(0);
    if (stores && !isZero(beta)) old = load(at);
    if (works) sum = sumOf(i, batch, int(lane), FLAG(DEALT) ? int(LANES) : 1);
    parts[lane * rows + row] = sum;
    barrier();
    if (!stores) return;
    if (FLAG(DEALT)) EACH(l, LANES - 1, sum = add(sum, parts[(l + 1) * (GROUP / LANES) + row]))
    store(at, blended(alpha, sum, beta, old));
}
