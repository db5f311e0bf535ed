#version 450
#extension GL_GOOGLE_include_directive : require
// One triangle of A += alpha·x·yᵀ, and with TWICE of alpha·y·xᵀ too. For a Hermitian A those are x·yᴴ, and conj(alpha)·y·xᴴ.
// Columns j and n-1-j together have n+1 elements, so the triangle is a rectangle of such pairs.
#define GROUP 128u
#include "lib/stored.glsl"

const uint UPPER = OWN_FLAG, TWICE = OWN_FLAG << 1;
// An invocation has so many elements, spread evenly over one column. A pair has span invocations.
const int UNITS = SIZE == 4 ? 4 : SIZE == 8 ? 2 : 1;

layout(push_constant) uniform Arguments {
    uvec4 alpha;
    Start a, x, y;
    int leading, xStep, yStep, n;
    uint invocations, span, spanMagic, firstPair, pairs, pairsMagic, flags;
    uint unused[5];
} args;

struct Item {
    int i;
    T a, xi, yi;
};

void update(Address column, int j, Item item, T alpha, T xj, T yj) {
    T change = times(alpha, mul(item.xi, conjugated(yj, FLAG(HERMITIAN))));
    if (FLAG(TWICE)) change = add(change, times(conjugated(alpha, FLAG(HERMITIAN)), mul(item.yi, conjugated(xj, FLAG(HERMITIAN)))));
    T sum = add(item.a, change);
    store(offsetBy(column, item.i), item.i == j && FLAG(HERMITIAN) ? fromReal(realPart(sum)) : sum);
}

int invocationsFor(int elements) { return int(uint(elements + UNITS - 1) / UNITS); }

void main() {
    careful = true;
    uint index = gl_GlobalInvocationID.x, pairs = quotient(index, args.span, args.spanMagic), batch = quotient(pairs, args.pairs, args.pairsMagic);
    int j = int(args.firstPair + pairs - batch * args.pairs), place = int(index - pairs * args.span), rows = FLAG(UPPER) ? j + 1 : args.n - j;
    if (place >= invocationsFor(rows)) {
        place -= invocationsFor(rows);
        // The middle column has no other.
        rows = 2 * j + 1 == args.n ? 0 : args.n + 1 - rows;
        j = args.n - 1 - j;
    }
    int step = invocationsFor(rows), top = FLAG(UPPER) ? 0 : j;
    if (index >= args.invocations || place >= step) return;

    Address column = offsetBy(located(args.a, batch, FLAG(TABLES)), columnStart(j, args.leading, args.flags));
    Address x = located(args.x, batch, FLAG(TABLES)), y = located(args.y, batch, FLAG(TABLES));
    Item items[UNITS];
    UNROLL(u, UNITS) {
        int i = top + min(place + int(u) * step, rows - 1);
        items[u] = Item(i, load(offsetBy(column, i)), load(offsetBy(x, i * args.xStep)), T(0));
    }
    T xj = T(0), yj = load(offsetBy(y, j * args.yStep));
    if (FLAG(TWICE)) {
        xj = load(offsetBy(x, j * args.xStep));
        UNROLL(u, UNITS) items[u].yi = load(offsetBy(y, items[u].i * args.yStep));
    }
    T alpha = scalarValue(args.alpha, args.flags, batch);
    if (!isZero(alpha)) EACH(u, UNITS, if (place + int(u) * step < rows) update(column, j, items[u], alpha, xj, yj))
}
