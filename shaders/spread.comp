#version 450
#extension GL_GOOGLE_include_directive : require
// D = S, within a band of D's diagonals. S is a block of a matrix that is stored in part, with zeros outside its own band.
// A workgroup takes a tile, so that the lines of a mirrored half are read whole too, if only from the cache.
#define GROUP 128u
#include "lib/stored.glsl"

const uint SIDE = 128 / SIZE, ACROSS = GROUP / SIDE, UNITS = 4 * V, WIDTH = ACROSS * UNITS;

layout(push_constant) uniform Arguments {
    Start source, d;
    // Where the block starts in S's matrix, and its rows and columns.
    ivec2 corner, size;
    // The diagonals of D that are written, below and above.
    ivec2 band;
    int leading, dLeading, sourceReach;
    uint down, downMagic, flags;
    uint unused[12];
} args;

void main() {
    uint across = quotient(gl_WorkGroupID.x, args.down, args.downMagic), own = gl_LocalInvocationID.x;
    ivec2 first = ivec2((gl_WorkGroupID.x - across * args.down) * SIDE + own % SIDE, across * WIDTH + own / SIDE * UNITS);
    Address source = located(args.source, gl_WorkGroupID.y, FLAG(TABLES)), d = located(args.d, gl_WorkGroupID.y, FLAG(OUTPUT_TABLE));
    T loaded[UNITS];
    UNROLL(u, UNITS) {
        ivec2 from = args.corner + min(first + ivec2(0, u), args.size - 1);
        if (abs(from.x - from.y) > args.sourceReach) from = ivec2(0);
        loaded[u] = loadStored(source, from.x, from.y, args.leading, args.flags);
    }
    UNROLL(u, UNITS) {
        ivec2 at = first + ivec2(0, u), from = args.corner + at;
        T x = abs(from.x - from.y) <= args.sourceReach ? meant(loaded[u], from.x, from.y, args.flags) : T(0);
        if (all(lessThan(at, args.size)) && at.x - at.y <= args.band.x && at.y - at.x <= args.band.y) store(offsetBy(d, at.x + at.y * args.dLeading), x);
    }
}
