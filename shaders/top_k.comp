#version 450
#extension GL_GOOGLE_include_directive : require
// A workgroup writes the k best elements of one chunk of a vector, in order, with their indices.
// It keeps candidates in shared memory. Whenever that is full it sorts them and keeps k, the last of which
// becomes the bar for the rest. So after the first tiles, nearly every element costs one comparison.
// No two candidates are equal, since their places differ: the order in which they arrive changes nothing.
#define BITS_ONLY
#define INPUTS_STAY
#include "lib/address.glsl"

// The vector is whole, aligned packets at unit stride.
layout(constant_id = 1) const bool PACKED = false;
// The room for candidates: a power of two, and at least 2·k and 2·GROUP. With 1, the vectors are short, and share workgroups.
layout(constant_id = 2) const uint ROOM = 512;

struct Operand {
    Start start;
    int64_t step;
};

layout(push_constant) uniform Arguments {
    // To FOLD, x holds the winners of earlier chunks, and origins their indices.
    Operand x, values, indices;
    Start origins;
    uint count, chunk, firstChunk, k;
    // The top word of the type's infinity.
    uint infinity;
    uint flags;
    // For short vectors: the elements of all, and the magic of count.
    uint elements, countMagic;
} args;

const uint PACKETS = SIZE == 2 ? 2 : 4, ELEMENTS = PACKETS * V, TILE = GROUP * ELEMENTS;

shared Real keys[ROOM];
shared uint places[ROOM];
// It counts those that found no room, too.
shared uint candidates;

// The better element has the larger key. A NaN has 1, and only padding has 0.
Real keyOf(Real bits) {
    const int UNUSED_BITS = 8 * (REAL_SIZE - SIZE);
    bits = (bits << UNUSED_BITS) ^ (FLAG(SMALLEST) ? SIGN : Real(0));
    if ((bits & ~SIGN) > withTop(Real(0), args.infinity << UNUSED_BITS)) return 1;
    return Signed(bits) < 0 ? Real(-Signed(bits)) : bits | SIGN;
}

bool beats(const Real key, const uint place, const Real otherKey, const uint otherPlace) {
    return key > otherKey || key == otherKey && place < otherPlace;
}

// Neighbouring invocations load neighbouring packets, or elements.
uint placeOf(const uint tile, const uint e) {
    return tile + (PACKED ? (e / V * GROUP + gl_LocalInvocationIndex) * V + e % V : e * GROUP + gl_LocalInvocationIndex);
}

void orderPair(uint pair, uint run, uint distance) {
    uint first = 2 * pair - (pair & (distance - 1)), second = first + distance;
    Real firstKey = keys[first], secondKey = keys[second];
    uint firstPlace = places[first], secondPlace = places[second];
    if (beats(secondKey, secondPlace, firstKey, firstPlace) == ((first & run) == 0)) {
        keys[first] = secondKey;
        places[first] = secondPlace;
        keys[second] = firstKey;
        places[second] = firstPlace;
    }
}

// A bitonic sort of a power of two of candidates, the best first. It ends with a barrier.
void sort(uint count) {
    [[dont_unroll]] for (uint run = 2, distance = 1; run <= count; distance = distance > 1 ? distance / 2 : (run *= 2) / 2) {
        UNROLL(turn, 4) {
            uint pair = turn * GROUP + gl_LocalInvocationIndex;
            if (turn < ROOM / (2 * GROUP) && pair < count / 2) orderPair(pair, run, distance);
        }
        barrier();
    }
}

Real barKey = 0;
uint barPlace = 0;

// Adds those of the waiting elements that beat the bar, and returns the ones that found no room.
uint offered(Real own[ELEMENTS], uint tile, uint waiting) {
    UNROLL(e, ELEMENTS) {
        if (!beats(own[e], placeOf(tile, e), barKey, barPlace)) waiting &= ~(1u << e);
    }
    uint slot = atomicAdd(candidates, bitCount(waiting));
    UNROLL(e, ELEMENTS) if ((waiting & (1u << e)) != 0 && slot < ROOM) {
        keys[slot] = own[e];
        places[slot++] = placeOf(tile, e);
        waiting &= ~(1u << e);
    }
    return waiting;
}

void takeTile(Address x, uint tile, uint end) {
    // Loads past the end repeat the last, so that none hides behind a bounds test.
    Real own[ELEMENTS], best = 0;
    if (PACKED) {
        uvec4 packets[PACKETS];
        UNROLL(p, PACKETS) packets[p] = PacketIn(x + uint64_t(min(placeOf(tile, p * V), end - V)) * SIZE).value;
        UNROLL(e, ELEMENTS) own[e] = element(packets[e / V], e % V);
    } else {
        UNROLL(e, ELEMENTS) own[e] = load(advanced(x, min(placeOf(tile, e), end - 1), args.x.step));
    }
    UNROLL(e, ELEMENTS) own[e] = keyOf(own[e]);
    if (tile + TILE > end) UNROLL(e, ELEMENTS) own[e] = placeOf(tile, e) < end ? own[e] : Real(0);
    UNROLL(e, ELEMENTS) best = max(best, own[e]);

    // The bar is from an earlier tile, and wins a tie.
    uint waiting = best > barKey ? ~0u >> (32 - ELEMENTS) : 0;
    [[dont_unroll]] while (true) {
        if (waiting != 0) waiting = offered(own, tile, waiting);
        barrier();
        bool overflowed = candidates > ROOM;
        barrier();
        if (!overflowed) break;
        if (gl_LocalInvocationIndex == 0) candidates = args.k;
        sort(ROOM);
        // Newcomers go after these, so this needs no barrier.
        barKey = keys[args.k - 1];
        barPlace = places[args.k - 1];
    }
}

void storeWinner(uint batch, Address x, uint place, uint to) {
    storeOne(advanced(located(args.values.start, batch, FLAG(OUTPUT_TABLE)), to, args.values.step), loadOne(advanced(x, place, args.x.step)));
    uint origin = WordIn(advanced(strided(args.origins, batch), FLAG(FOLD) ? place : 0, 4)).value;
    Address index = advanced(located(args.indices.start, batch, FLAG(OUTPUT_TABLE)), to, args.indices.step);
    WordOut(index).value = FLAG(FOLD) ? origin : place + 1;
    if (FLAG(WIDE_OUTPUT)) WordOut(index + 4).value = 0;
}

void searchChunk() {
    uint batch = gl_WorkGroupID.y, chunk = args.firstChunk + gl_WorkGroupID.x;
    uint first = chunk * args.chunk, end = min(first + args.chunk, args.count);
    Address x = located(args.x.start, batch, FLAG(TABLES));
    if (gl_LocalInvocationIndex == 0) candidates = 0;
    barrier();
    [[dont_unroll]] for (uint tile = first; tile < end; tile += TILE) takeTile(x, tile, end);

    uint found = candidates, padded = 1u << (findMSB(found - 1) + 1);
    [[dont_unroll]] for (uint slot = found + gl_LocalInvocationIndex; slot < padded; slot += GROUP) {
        keys[slot] = 0;
        places[slot] = 0;
    }
    barrier();
    sort(padded);

    [[dont_unroll]] for (uint rank = gl_LocalInvocationIndex; rank < min(found, args.k); rank += GROUP) {
        storeWinner(batch, x, places[rank], chunk * args.k + rank);
    }
}

// An invocation counts the elements that beat its own.
void rankElement() {
    if (gl_GlobalInvocationID.x >= args.elements) return;
    uint batch = quotient(gl_GlobalInvocationID.x, args.count, args.countMagic), place = gl_GlobalInvocationID.x - batch * args.count, rank = 0;
    Address x = located(args.x.start, batch, FLAG(TABLES));
    Real key = keyOf(load(advanced(x, place, args.x.step)));
    ROLLED(other, args.count) rank += uint(beats(keyOf(load(advanced(x, other, args.x.step))), other, key, place));
    if (rank < args.k) storeWinner(batch, x, place, rank);
}

void main() {
    if (ROOM == 1) rankElement();
    else searchChunk();
}
