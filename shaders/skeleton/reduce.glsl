// The skeleton of every reduction. Before including it, a kernel includes vectors.glsl, columns.glsl
// or rows.glsl, and defines Acc, with:
//
//   Acc empty()                        merging with it changes no bit
//   Acc merged(Acc left, Acc right)
//   Acc shuffled(Acc, uint distance)
//   Acc withTile(Acc, Tile)
//
// With REDOES_LEAVES it also defines `Acc settled(Acc, Leaf)`, which may do a leaf again
// in a slower way. It defines finish anywhere.
void finish(Acc total, Problem problem);

#ifndef ACC_ALIGNMENT
#define ACC_ALIGNMENT REAL_SIZE
#endif
MEMORY(Partial, Acc, ACC_ALIGNMENT);

shared Acc handedOver[SOLO ? 1 : GROUP];

// A driver may run narrower subgroups than it reports. The whole tree then goes through shared memory.
#define FULL_SUBGROUPS (gl_NumSubgroups * gl_SubgroupSize == GROUP)

Acc reducedLeaf(Leaf leaf) {
    Acc total = empty();
#ifdef LOG_SHARERS
    // Without full subgroups, each does it all.
    uint sharers = FULL_SUBGROUPS ? 1 << LOG_SHARERS : 1, logStep = findMSB(TILE * ITEM_STEP);
    [[dont_unroll]] for (uint first = leaf.first; first < leaf.end; first += sharers << logStep) {
        uint own = first + ((gl_SubgroupInvocationID & (sharers - 1)) << logStep);
        total = withTiles(total, loadTile(leaf, own), min(((leaf.end - 1 - first) >> logStep) + 1, sharers));
    }
#else
#define LOG_SHARERS 0u
    EACH_TILE(first, leaf) total = withTile(total, loadTile(leaf, first));
#endif
#ifdef REDOES_LEAVES
    total = settled(total, leaf);
#endif
    return total;
}

Acc partial(Address base, uint index) {
    Acc loaded = PartialIn(advanced(base, min(index, args.count - 1), args.x.step)).value;
    return index < args.count ? loaded : empty();
}

Acc foldedPair(Address base, uint pair) { return merged(partial(base, 2 * pair), partial(base, 2 * pair + 1)); }

// A leaf is a pair for row sums, which have no registers for more, and otherwise one tile or two: always a binary tree.
Acc foldedLeaf(uint problem, uint leaf) {
    Address base = strided(args.x.start, problem);
    if (ROWS > 1) return foldedPair(base, leaf);
    Acc total = empty();
    ROLLED(tile, TILES) {
        Acc left = empty(), right = empty();
        ROLLED(pair, 2) {
            left = right;
            right = foldedPair(base, 2 * (leaf * TILES + tile) + pair);
        }
        total = merged(total, merged(left, right));
    }
    return total;
}

// Merges the leaves of each problem, neighbours first. The invocation with the first leaf gets the total.
Acc mergedLeaves(Acc total, uint invocation) {
    uint unrolledLanes = FULL_SUBGROUPS ? UNROLLED_LANES : 1;
    uint abreast = 1 << LOG_ABREAST, end = abreast << LOG_LEAVES;
    UNROLL(level, 5) {
        uint distance = 1 << level;
        if (distance < unrolledLanes && distance >= abreast && distance < end) total = merged(total, shuffled(total, distance));
    }
    [[dont_unroll]] for (uint distance = max(abreast, unrolledLanes); distance < end; distance *= 2) {
        Acc right = empty();
        uint position = invocation & (2 * distance - abreast);
        // A shuffle across the halves of a wave of 64 is slower than shared memory.
        if (UNROLLED_LANES == 1 && FULL_SUBGROUPS && distance < min(gl_SubgroupSize, 32)) {
            right = shuffled(total, distance);
        } else {
            // Each invocation hands over at most once, so no slot is reused.
            if (position == distance) handedOver[invocation] = total;
            barrier();
            if (position == 0) right = handedOver[invocation + distance];
        }
        if (position == 0) total = merged(total, right);
    }
    return total;
}

void main() {
    uint invocation = !SOLO && FULL_SUBGROUPS ? gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID : gl_LocalInvocationIndex;
    uvec2 group = FLAG(SWAPPED_GRID) ? gl_WorkGroupID.yx : gl_WorkGroupID.xy;
    uint inner = invocation & ((1 << LOG_ABREAST) - 1), outer = invocation >> (LOG_ABREAST + LOG_LEAVES);
    uint leafInGroup = bitfieldExtract(invocation, int(LOG_ABREAST), int(LOG_LEAVES));
    uint leaf = SOLO ? 0 : (group.x << LOG_LEAVES) + leafInGroup;
    // Sharers count among those that are abreast.
    uint seat = group.y * (GROUP >> LOG_LEAVES) + (outer << LOG_ABREAST) + inner, problem = seat >> LOG_SHARERS;

    Acc total = empty();
    if (problem < args.problems) total = FOLDS ? foldedLeaf(problem, leaf) : reducedLeaf(leafAt(problemAt(problem), leaf));
    if (!SOLO) total = mergedLeaves(total, invocation);

    if (problem >= args.problems || leafInGroup != 0 || seat != problem << LOG_SHARERS) return;
    if (FINISHES) {
        finish(total, problemAt(problem));
    } else {
        PartialOut(advanced(strided(args.result.start, problem), group.x, args.result.step)).value = total;
    }
}
