#version 450
#extension GL_GOOGLE_include_directive : require
// A workgroup writes the k best elements of one chunk of a vector, in order, with their indices.
// It keeps the elements that beat a bar in shared memory, so most cost one comparison. The bar comes from the best that
// each invocation has seen. Where that lets too many pass, the candidates are sorted, and the k-th becomes the bar.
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
// It counts those that found no room, too. fullIn is the last pass in which one did not.
shared uint candidates, fullIn;
// The top word of the best key so far of each team of invocations, and the k-th best of those.
shared uvec4 teamBests[GROUP / 4];
shared uint kthBest;
// Zeros between uses.
shared uint ranks[GROUP];

#define SHIFTED(bits) ((bits) << 8 * (REAL_SIZE - SIZE))
// Adding this carries the NaNs beyond +Inf round to the bottom.
#define WRAP (~(withTop(Real(0), SHIFTED(args.infinity)) | SIGN))
#define NAN_KEY (2 * WRAP - 1)

// The better element has the larger key, but the zeros differ, and so do the NaNs.
Real roughKeyOf(Real bits) {
    bits = SHIFTED(bits);
    return (bits ^ (Real(Signed(int(top(bits)) >> 31)) | SIGN) ^ (FLAG(SMALLEST) ? ~Real(0) : Real(0))) + WRAP;
}

// Only padding has a key of 0.
Real exact(Real rough) { return max(rough, NAN_KEY) + Real(rough == SIGN - 1 + WRAP); }

bool beats(const Real key, const uint place, const Real otherKey, const uint otherPlace) {
#ifdef DOUBLE
    return key > otherKey || key == otherKey && place < otherPlace;
#else
    return packUint2x32(uvec2(otherPlace, key)) > packUint2x32(uvec2(place, otherKey));
#endif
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

// What does not beat the bar is no winner.
Real barKey = 0;
uint barPlace = ~0u, pass = 0;

bool hasTeams() { return ROOM == 2 * GROUP && args.k <= GROUP / 2; }
uint powerOfTwo(uint least) { return 1u << (findMSB(least - 1) + 1); }

// The k-th best of the teams' bests is a bar that costs no sort, and that about 1.4·k elements of random data reach.
void raiseBar(Real best) {
    uint teams = max(2 * powerOfTwo(args.k), 32), team = gl_LocalInvocationIndex & (teams - 1), shift = findMSB(teams);
    atomicMax(teamBests[team / 4][team % 4], top(best));
    barrier();
    uint own = teamBests[team / 4][team % 4];
    uvec4 noWorse = uvec4(0);
    [[dont_unroll]] for (uint four = gl_LocalInvocationIndex >> shift; four < teams / 4; four += GROUP >> shift) {
        noWorse += uvec4(greaterThanEqual(teamBests[four], uvec4(own)));
    }
    atomicAdd(ranks[team], noWorse.x + noWorse.y + noWorse.z + noWorse.w);
    barrier();
    if (gl_LocalInvocationIndex < teams) {
        if (ranks[team] >= args.k) atomicMax(kthBest, own);
        ranks[team] = 0;
    }
    barrier();
    if (withTop(Real(0), kthBest) > barKey) {
        barKey = withTop(Real(0), kthBest);
        barPlace = ~0u;
    }
}

bool added(Real key, uint place) {
    uint slot = atomicAdd(candidates, 1);
    if (slot < ROOM) {
        keys[slot] = key;
        places[slot] = place;
    }
    return slot < ROOM;
}

// Raises the bar, and drops the candidates that are then below it. It ends with a barrier.
void weed(Real best) {
    uint found = candidates;
    raiseBar(best);
    Real ownKeys[2];
    uint ownPlaces[2];
    UNROLL(i, 2) {
        ownKeys[i] = keys[(i * GROUP + gl_LocalInvocationIndex) % ROOM];
        ownPlaces[i] = places[(i * GROUP + gl_LocalInvocationIndex) % ROOM];
    }
    if (gl_LocalInvocationIndex == 0) candidates = 0;
    barrier();
    UNROLL(i, 2) if (i * GROUP + gl_LocalInvocationIndex < found && ownKeys[i] >= barKey) added(ownKeys[i], ownPlaces[i]);
    barrier();
}

// Adds the elements that beat the bar and are not yet done.
void offer(Real own[ELEMENTS], uint tile, uint end, inout uint done) {
    Real least = barKey > NAN_KEY ? barKey - 1 : Real(0);
    UNROLL(e, ELEMENTS) [[dont_flatten]] if (own[e] >= least) {
        uint place = placeOf(tile, e);
        if ((done & (1u << e)) == 0 && place < end && beats(exact(own[e]), place, barKey, barPlace)) {
            if (added(exact(own[e]), place)) done |= 1u << e;
            else fullIn = pass;
        }
    }
}

void takeTile(Address x, uint tile, uint end, bool isFirst, inout Real bestSoFar) {
    // Loads past the end repeat the last, so that none hides behind a bounds test.
    Real own[ELEMENTS], best = 0;
    if (PACKED) {
        uvec4 packets[PACKETS];
        UNROLL(p, PACKETS) packets[p] = PacketIn(x + uint64_t(min(placeOf(tile, p * V), end - V)) * SIZE).value;
        UNROLL(e, ELEMENTS) own[e] = element(packets[e / V], e % V);
    } else {
        UNROLL(e, ELEMENTS) own[e] = load(advanced(x, min(placeOf(tile, e), end - 1), args.x.step));
    }
    UNROLL(e, ELEMENTS) own[e] = roughKeyOf(own[e]);
    [[dont_flatten]] if (tile + TILE > end) UNROLL(e, ELEMENTS) own[e] = placeOf(tile, e) < end ? own[e] : Real(0);
    UNROLL(e, ELEMENTS) best = max(best, own[e]);
    bestSoFar = max(bestSoFar, best);
    if (isFirst && hasTeams()) raiseBar(best);

    uint done = 0;
    [[dont_unroll]] for (bool mayWeed = hasTeams() && !isFirst;; mayWeed = false) {
        pass++;
        if (beats(exact(best), tile, barKey, barPlace)) offer(own, tile, end, done);
        barrier();
        // Whoever is in the next pass already has seen that this one had room.
        if (fullIn != pass) break;
        if (mayWeed) {
            weed(bestSoFar);
            continue;
        }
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

// Leaves in ranks how many of a few candidates beat each. It ends with a barrier.
void rankCandidates(uint found) {
    uint padded = max(powerOfTwo(found), 32), slot = gl_LocalInvocationIndex & (padded - 1), shift = findMSB(padded), rank = 0;
    if (slot < found) {
        Real key = keys[slot];
        uint place = places[slot];
        [[dont_unroll]] for (uint first = 4 * (gl_LocalInvocationIndex >> shift); first < found; first += 4 * GROUP >> shift) {
            UNROLL(i, 4) rank += uint(beats(keys[first + i], places[first + i], key, place));
        }
        atomicAdd(ranks[slot], rank);
    }
    barrier();
}

void searchChunk() {
    uint batch = gl_WorkGroupID.y, chunk = args.firstChunk + gl_WorkGroupID.x;
    uint first = chunk * args.chunk, end = min(first + args.chunk, args.count);
    Address x = located(args.x.start, batch, FLAG(TABLES));
    if (gl_LocalInvocationIndex == 0) candidates = fullIn = kthBest = 0;
    teamBests[gl_LocalInvocationIndex / 4][gl_LocalInvocationIndex % 4] = ranks[gl_LocalInvocationIndex] = 0;
    barrier();
    Real best = 0;
    [[dont_unroll]] for (uint tile = first; tile < end; tile += TILE) takeTile(x, tile, end, tile == first, best);
    if (hasTeams() && end - first > TILE) weed(best);

    uint found = candidates, padded = max(powerOfTwo(found), 4);
    [[dont_unroll]] for (uint slot = found + gl_LocalInvocationIndex; slot < padded; slot += GROUP) {
        keys[slot] = 0;
        places[slot] = 0;
    }
    barrier();
    bool few = found <= GROUP / 2;
    if (few) rankCandidates(found);
    else sort(padded);
    [[dont_unroll]] for (uint slot = gl_LocalInvocationIndex; slot < (few ? found : min(found, args.k)); slot += GROUP) {
        uint rank = few ? ranks[slot % GROUP] : slot;
        if (rank < args.k) storeWinner(batch, x, places[slot], chunk * args.k + rank);
    }
}

// An invocation counts the elements that beat its own.
void rankElement() {
    if (gl_GlobalInvocationID.x >= args.elements) return;
    uint batch = quotient(gl_GlobalInvocationID.x, args.count, args.countMagic), place = gl_GlobalInvocationID.x - batch * args.count, rank = 0;
    Address x = located(args.x.start, batch, FLAG(TABLES));
    Real key = exact(roughKeyOf(load(advanced(x, place, args.x.step))));
    ROLLED(other, args.count) rank += uint(beats(exact(roughKeyOf(load(advanced(x, other, args.x.step)))), other, key, place));
    if (rank < args.k) storeWinner(batch, x, place, rank);
}

void main() {
    if (ROOM == 1) rankElement();
    else searchChunk();
}
