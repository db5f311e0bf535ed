#version 450
#extension GL_GOOGLE_include_directive : require
// Applies the pivots from args.step up to args.cols to a workgroup's columns of B, or with TRANSPOSED undoes them.
// A run of pivots touches two rows each. An invocation follows one of those through the run, so that all then move at once.
// With HAS_INFO it looks for a zero on that part of A's diagonal instead.
#include "lib/teams.glsl"

// The columns whose loads are in flight together.
layout(constant_id = 1) const uint AT_ONCE = 1;

const int RUN = int(GROUP) / 2;

shared int pivots[RUN];
shared uint zeros[GROUP];

void findZero(uint batch) {
    Address a = located(args.a, batch, FLAG(TABLES));
    uint first = ~0u;
    SHARED_OUT(k, args.step, args.cols, int(invocation), int(GROUP)) if (isZero(load(offsetBy(a, k * (args.aSteps.x + args.aSteps.y))))) first = min(first, k);
    zeros[invocation] = first;
    barrier();
    if (invocation != 0) return;
    ROLLED(other, GROUP) first = min(first, zeros[other]);
    storeInfo(batch, int(first + 1));
}

void swapRun(Address b, Address list, int first, int count) {
    int nth = int(invocation) % RUN;
    if (invocation < count) pivots[nth] = givenPivot(list, first + nth);
    barrier();
    int from = nth >= count || invocation < RUN ? first + min(nth, count - 1) : pivots[nth], to = from;
    bool moves = nth < count && (invocation < RUN || uint(from - first) >= count);
    if (moves) STEPS(done, count) {
        int k = FLAG(TRANSPOSED) ? count - 1 - done : done, pivot = pivots[k];
        to = to == pivot ? first + k : to == first + k ? pivot : to;
    }
    moves = moves && to != from;
    int end = min(int(gl_WorkGroupID.x + 1) * args.chunk, args.others);
    SHARED_OUT(j, int(gl_WorkGroupID.x) * args.chunk, end, 0, int(AT_ONCE)) {
        T moved[AT_ONCE];
        if (moves) UNROLL(u, AT_ONCE) moved[u] = Common(offsetBy(b, from * args.bSteps.x + min(j + int(u), end - 1) * args.bSteps.y)).value;
        memoryBarrierBuffer();
        barrier();
        if (moves) UNROLL(u, AT_ONCE) if (j + u < end) Common(offsetBy(b, to * args.bSteps.x + (j + int(u)) * args.bSteps.y)).value = moved[u];
    }
    memoryBarrierBuffer();
    barrier();
}

void main() {
    invocation = gl_LocalInvocationIndex;
    uint batch = gl_WorkGroupID.y;
    if (FLAG(HAS_INFO)) {
        findZero(batch);
        return;
    }
    Address b = located(args.b, batch, FLAG(OUTPUT_TABLE)), list = located(args.list, batch, FLAG(LIST_TABLE));
    int runs = (args.cols - args.step + RUN - 1) / RUN;
    STEPS(done, runs) {
        int first = args.step + (FLAG(TRANSPOSED) ? runs - 1 - done : done) * RUN;
        swapRun(b, list, first, min(RUN, args.cols - first));
    }
}
