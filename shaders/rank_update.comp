#version 450
#extension GL_GOOGLE_include_directive : require
// One triangle of A += alpha·x·yᵀ, and with TWICE of alpha·y·xᵀ too. For a Hermitian A those are x·yᴴ, and conj(alpha)·y·xᴴ.
// Columns j and n-1-j together have n+1 elements, so the triangle is a rectangle of such pairs.
#define GROUP 128u
#include "lib/stored.glsl"

const uint UPPER = OWN_FLAG, TWICE = OWN_FLAG << 1;
// An invocation has so many elements of one pair, span apart.
const uint UNITS = SIZE == 4 ? 4 : SIZE == 8 ? 2 : 1;

layout(push_constant) uniform Arguments {
    uvec4 alpha;
    Start a, x, y;
    int leading, xStep, yStep, n;
    uint invocations, span, spanMagic, firstPair, pairs, pairsMagic, flags;
    uint unused[5];
} args;

struct Item {
    Address at;
    bool exists, diagonal;
    T a, xi, xj, yi, yj;
};

void update(Item item, T alpha) {
    T change = times(alpha, mul(item.xi, conjugated(item.yj, FLAG(HERMITIAN))));
    if (FLAG(TWICE)) change = add(change, times(conjugated(alpha, FLAG(HERMITIAN)), mul(item.yi, conjugated(item.xj, FLAG(HERMITIAN)))));
    T sum = add(item.a, change);
    if (item.exists) store(item.at, item.diagonal ? diagonalOf(sum, args.flags) : sum);
}

void main() {
    careful = true;
    uint index = gl_GlobalInvocationID.x;
    if (index >= args.invocations) return;
    uint pairs = quotient(index, args.span, args.spanMagic), batch = quotient(pairs, args.pairs, args.pairsMagic);
    int left = int(args.firstPair + pairs - batch * args.pairs), right = args.n - 1 - left;
    int leftLength = FLAG(UPPER) ? left + 1 : args.n - left;
    Address matrix = located(args.a, batch, FLAG(TABLES)), x = located(args.x, batch, FLAG(TABLES)), y = located(args.y, batch, FLAG(TABLES));

    Item items[UNITS];
    UNROLL(u, UNITS) {
        int place = int(index - pairs * args.span + u * args.span);
        items[u].exists = place < leftLength || place <= args.n && left < right;
        if (!items[u].exists) place = 0;
        bool isLeft = place < leftLength;
        int j = isLeft ? left : right, i = (isLeft ? place : place - leftLength) + (FLAG(UPPER) ? 0 : j);
        items[u].diagonal = i == j;
        items[u].at = offsetBy(matrix, i + columnStart(j, args.leading, args.flags));
        items[u].a = load(items[u].at);
        items[u].xi = load(offsetBy(x, i * args.xStep));
        items[u].yj = load(offsetBy(y, j * args.yStep));
        if (FLAG(TWICE)) {
            items[u].yi = load(offsetBy(y, i * args.yStep));
            items[u].xj = load(offsetBy(x, j * args.xStep));
        }
    }
    T alpha = scalarValue(args.alpha, args.flags, batch);
    if (!isZero(alpha)) EACH(u, UNITS, update(items[u], alpha))
}
