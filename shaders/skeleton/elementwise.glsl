// The skeleton of the routines that work on each point of a three-dimensional block.
// A kernel names a bit for each of its operands, and the sets READS and WRITES.
// After including this, it defines prepare and apply.
#define GROUP 128u
#include "lib/arithmetic.glsl"

// Operands are whole, aligned packets at unit stride.
layout(constant_id = 1) const bool PACKED = false;
// The packed operands that are one element repeated.
layout(constant_id = 2) const uint BROADCAST = 0;
// The block has two dimensions at most, and no tables.
layout(constant_id = 3) const bool FLAT = false;
// The units for each invocation.
layout(constant_id = 4) const uint UNITS = 1;
#if defined(SLICES) && SIZE == 2
// The block is the first of UNITS slices, and an invocation has the same point of each. Its addresses then follow by additions.
layout(constant_id = 5) const bool SLICED = false;
const uint MOST_UNITS = 8;
#define EACH_UNIT(u) UNROLL(u, UNITS)
#else
const bool SLICED = false;
const uint MOST_UNITS = 4;
#define EACH_UNIT(u) UNROLL(u, MOST_UNITS) if (u < UNITS)
#endif

const uint OPERANDS = (READS | WRITES) >= 4 ? 3 : (READS | WRITES) >= 2 ? 2 : 1;
// A unit is a packet, or in the general variant one element.
const uint PER_UNIT = PACKED ? V : 1;

struct Operand {
    Start start;
    ivec2 steps;
};

layout(push_constant) uniform Arguments {
#ifdef COUNTS_BATCHES
    uvec4 scalars[1];
    uint64_t firstBatch;
    uint batchDimension;
#else
    uvec4 scalars[2];
#endif
    layout(offset = 32) Operand operands[3];
    uint units, columnUnits, columns, columnMagic, batchMagic;
    uint flags;
} args;

// What is the same for all of a unit's elements.
#ifndef FACTORS
#define FACTORS 2
#endif

// Fills in the factors for the unit at a point, and returns whether there is work to do there.
bool prepare(uvec3 point, inout T factors[FACTORS]);

// Replaces the values of the operands that are written.
void apply(T factors[FACTORS], inout T first, inout T second, inout T third);

uint along(uvec3 point, uint dimension) { return dimension == 0 ? point.x : dimension == 1 ? point.y : point.z; }

T scalar(uint nth, uvec3 point) { return scalarValue(args.scalars[nth], args.flags >> nth, along(point, args.scalars[nth].w)); }

bool isNarrow(uint nth) { return FLAG(NARROW_SCALAR << nth); }

#define STEPS_OF(operand) args.operands[operand].steps
#include "lib/points.glsl"

Address addressOf(uint operand, uvec3 point) {
    return located(args.operands[operand].start, point.z, !FLAT && FLAG(TABLES)) + offsetOf(operand, point);
}

// The flags say along which dimension the slices follow each other, and by how much the last is shorter.
uint slicedDimension() { return bitfieldExtract(args.flags, 15, 2); }
uvec3 toNextSlice() { return mix(uvec3(0), pointAt(args.units) + 1, equal(uvec3(0, 1, 2), uvec3(slicedDimension()))); }

bool isInSlice(uint nth) {
    uint lacking = nth + 1 < UNITS ? 0 : args.flags >> 17;
    return lacking == 0 || along(toNextSlice() - pointAt(gl_GlobalInvocationID.x), slicedDimension()) > lacking;
}

bool exists(uint nth) { return SLICED ? gl_GlobalInvocationID.x < args.units && isInSlice(nth) : unitIndex(nth) < args.units; }
uvec3 ownPoint(uint nth) { return SLICED ? pointAt(gl_GlobalInvocationID.x) + (isInSlice(nth) ? nth : 0) * toNextSlice() : pointOf(nth); }

bool has(uint set, uint operand) { return ((set >> operand) & 1) != 0; }

bool isWhole(uint operand) { return PACKED && !has(BROADCAST, operand); }

// One element at a time, so that the long careful arithmetic is compiled once.
void redo(uint nth) {
    uvec3 point = ownPoint(nth);
    T factors[FACTORS];
    prepare(point, factors);
    ROLLED(i, PER_UNIT) {
        Address at[OPERANDS];
        T values[3];
        UNROLL(o, OPERANDS) {
            at[o] = addressOf(o, point) + uint64_t(isWhole(o) ? i * SIZE : 0);
            values[o] = has(READS, o) ? load(at[o]) : T(0);
        }
        apply(factors, values[0], values[1], values[2]);
        UNROLL(o, OPERANDS) if (has(WRITES, o)) store(at[o], values[o]);
    }
}

// Returns false, having stored nothing, if the unit needs careful arithmetic.
bool work(T factors[FACTORS], Address at[OPERANDS], uvec4 inputs[OPERANDS]) {
    uvec4 outputs[OPERANDS];
    UNROLL(o, OPERANDS) outputs[o] = uvec4(0);
    UNROLL(i, V) if (i < PER_UNIT) {
        T values[3];
        UNROLL(o, OPERANDS) values[o] = isWhole(o) ? element(inputs[o], i) : element(inputs[o], 0);
        apply(factors, values[0], values[1], values[2]);
        UNROLL(o, OPERANDS) if (has(WRITES, o)) place(outputs[o], i, alone(values[o]));
    }
    if (suspect()) return false;
    UNROLL(o, OPERANDS) if (has(WRITES, o)) {
        if (PACKED) PacketOut(at[o]).value = outputs[o];
        else storeOne(at[o], outputs[o]);
    }
    return true;
}

void main() {
    uvec3 points[MOST_UNITS];
    Address at[MOST_UNITS][OPERANDS];
    EACH_UNIT(u) points[u] = ownPoint(u);
    if (!FLAT && FLAG(TABLES)) {
        EACH_UNIT(u) UNROLL(o, OPERANDS) at[u][o] = member(args.operands[o].start, points[u].z);
    } else {
        EACH_UNIT(u) UNROLL(o, OPERANDS) at[u][o] = strided(args.operands[o].start, points[u].z);
    }

    uvec4 inputs[MOST_UNITS][OPERANDS];
    EACH_UNIT(u) UNROLL(o, OPERANDS) {
        at[u][o] += offsetOf(o, points[u]);
        if (SLICED && u > 0) at[u][o] = at[u - 1][o] + (isInSlice(u) ? advanced(offsetOf(o, toNextSlice()), toNextSlice().z, args.operands[o].start.batch) : 0);
        inputs[u][o] = !has(READS, o) ? uvec4(0) : isWhole(o) ? PacketIn(at[u][o]).value : loadOne(at[u][o]);
    }

    uint toRedo = 0;
    EACH_UNIT(u) {
        T factors[FACTORS];
        if (prepare(points[u], factors) && exists(u) && !work(factors, at[u], inputs[u])) toRedo |= 1 << u;
    }
    if (WATCH && toRedo != 0) {
        careful = true;
        ROLLED(u, UNITS) if (has(toRedo, u)) redo(u);
    }
}
