#version 450
#extension GL_GOOGLE_include_directive : require
// Column j of B = column indices[j] of A, counted from 1. It moves bits: a unit is a packet if PACKED, and otherwise one of the build's elements.
#define GROUP 128u
#define INPUTS_STAY
#include "lib/address.glsl"

layout(constant_id = 1) const bool PACKED = false;

const uint UNITS = 4, WIDE_INDICES = WIDE_OUTPUT;
const bool FLAT = false;

layout(push_constant) uniform Arguments {
    Start a, indices, b;
    int64_t aStep, indexStep, bStep;
    uint units, columnUnits, columns, columnMagic, batchMagic;
    uint flags;
    uint sourceColumns;
} args;

#include "lib/points.glsl"

void main() {
    uvec3 points[UNITS];
    uint sources[UNITS];
    UNROLL(u, UNITS) {
        points[u] = pointOf(u);
        Address index = advanced(located(args.indices, points[u].z, FLAG(TABLES)), points[u].y, args.indexStep);
        uint low = WordIn(index).value, last = WordIn(index + uint64_t(FLAG(WIDE_INDICES) ? 4 : 0)).value;
        sources[u] = FLAG(WIDE_INDICES) && last != 0 ? ~0u : low - 1;
    }
    uvec4 moved[UNITS];
    Address from[UNITS], to[UNITS];
    UNROLL(u, UNITS) {
        uint64_t down = uint64_t(points[u].x * (PACKED ? 16 : SIZE));
        from[u] = advanced(located(args.a, points[u].z, FLAG(TABLES)), min(sources[u], args.sourceColumns - 1), args.aStep) + down;
        to[u] = advanced(located(args.b, points[u].z, FLAG(TABLES)), points[u].y, args.bStep) + down;
    }
    UNROLL(u, UNITS) moved[u] = PACKED ? PacketIn(from[u]).value : loadOne(from[u]);
    UNROLL(u, UNITS) {
        // All ones are a NaN in every type.
        uvec4 bits = sources[u] < args.sourceColumns ? moved[u] : uvec4(~0u);
        if (unitIndex(u) >= args.units) continue;
        if (PACKED) PacketOut(to[u]).value = bits;
        else storeOne(to[u], bits);
    }
}
