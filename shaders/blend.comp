#version 450
#extension GL_GOOGLE_include_directive : require
// D = alpha·S + beta·D, within a band of D's diagonals. S is a block of a matrix that is stored in part, with zeros outside its own band.
// This spreads a symmetric matrix out for a product, and puts a product into a triangle.
#define GROUP 128u
#include "lib/stored.glsl"

const uint REAL_DIAGONAL = OWN_FLAG, CONJUGATE_ALPHA = OWN_FLAG << 1;
// An invocation has so many elements of one column, span apart.
const uint UNITS = SIZE == 4 ? 4 : SIZE == 8 ? 2 : 1;

layout(push_constant) uniform Arguments {
    uvec4 scalars[2];
    Start source, d;
    // Where the block starts in S's matrix, and in D's.
    ivec2 sourceCorner, corner;
    // The diagonals of D's matrix that are written, below and above.
    ivec2 band;
    int leading, dLeading, sourceReach, rows;
    uint invocations, span, spanMagic, columns, columnsMagic, flags;
} args;

struct Item {
    Address at;
    bool written, diagonal;
    T source, old;
};

void blend(Item item, T alpha, T beta) {
    T result = blended(alpha, item.source, beta, item.old);
    if (item.written) store(item.at, item.diagonal && FLAG(REAL_DIAGONAL) ? fromReal(realPart(result)) : result);
}

void main() {
    careful = true;
    uint index = gl_GlobalInvocationID.x;
    if (index >= args.invocations) return;
    uint columns = quotient(index, args.span, args.spanMagic), batch = quotient(columns, args.columns, args.columnsMagic);
    Address source = located(args.source, batch, FLAG(TABLES)), d = located(args.d, batch, FLAG(OUTPUT_TABLE));
    T alpha = conjugated(scalarValue(args.scalars[0], args.flags, batch), FLAG(CONJUGATE_ALPHA)), beta = scalarValue(args.scalars[1], args.flags >> 1, batch);

    Item items[UNITS];
    UNROLL(u, UNITS) {
        int row = int(index - columns * args.span + u * args.span);
        ivec2 at = ivec2(min(row, args.rows - 1), columns - batch * args.columns), from = args.sourceCorner + at, to = args.corner + at;
        items[u].written = row < args.rows && to.x - to.y <= args.band.x && to.y - to.x <= args.band.y;
        items[u].diagonal = to.x == to.y;
        items[u].at = offsetBy(d, at.x + at.y * args.dLeading);
        items[u].source = items[u].old = T(0);
        if (items[u].written && abs(from.x - from.y) <= args.sourceReach) {
            items[u].source = meant(loadStored(source, from.x, from.y, args.leading, args.flags), from.x, from.y, args.flags);
        }
        if (items[u].written && !isZero(beta)) items[u].old = load(items[u].at);
    }
    // BLAS returns at once here, and so leaves even the diagonal as it is.
    if (!isZero(alpha) || !isOne(beta)) EACH(u, UNITS, blend(items[u], alpha, beta))
}
