#version 450
#extension GL_GOOGLE_include_directive : require
// The update of a small triangle. An invocation has one row of a strip of columns. An upper triangle is a lower one taken backwards.
#define IN_ONE_ROW true
#include "skeleton/update.glsl"

void main() {
    ivec2 own = placeInPairs();
    int first = own.y * int(UNITS), i = first + own.x, other = int((args.n - 1) / UNITS * UNITS) - first;
    // The middle strip has no other.
    if (i >= args.n && other == first) return;
    if (i >= args.n) i += other - args.n, first = other;
    int last = min(i - first, int(UNITS) - 1), way = FLAG(UPPER) ? -1 : 1;
    if (FLAG(UPPER)) i = args.n - 1 - i, first = args.n - 1 - first;

    Address row = offsetBy(matrix, i);
    ivec2 at[UNITS];
    int offsets[UNITS];
    T a[UNITS];
    UNROLL(u, UNITS) {
        at[u] = ivec2(i, first + way * min(int(u), last));
        offsets[u] = columnStart(at[u].y, args.leading, args.flags);
        a[u] = load(offsetBy(row, offsets[u]));
    }
    if (update(a, at)) UNROLL(u, UNITS) if (u <= last) store(offsetBy(row, offsets[u]), a[u]);
}
