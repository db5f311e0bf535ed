// The two phases of a turn of jacobi.comp's blocks. A workgroup takes one square. Past the order, the matrix counts as zeros.
int blockPairs() { return (args.n + SIDE - 1) / SIDE; }

// A pair's vectors follow the problem's own, by rows.
int rotationAt(int pair, ivec2 at) { return matrixAt(0, HAS_VECTORS ? 2 * EVEN : EVEN) + (pair * SIDE + at.x) * SIDE + at.y; }

ivec2 blocksOf(int pair) { return pairOf(pair, args.turn, 2 * blockPairs()); }
int indexIn(ivec2 blocks, int i) { return (i < SIDE / 2 ? blocks.x : blocks.y) * (SIDE / 2) + i % (SIDE / 2); }
ivec2 indicesIn(ivec2 rows, ivec2 columns, ivec2 at) { return ivec2(indexIn(rows, at.x), indexIn(columns, at.y)); }

ivec2 ownPlace(uint nth) { return ivec2(gl_LocalInvocationIndex % SIDE, gl_LocalInvocationIndex / SIDE * EACH + nth); }

T square[EACH];

// From the matrix, or with a first column of EVEN from the vectors.
void loadSquare(ivec2 rows, ivec2 columns, int firstColumn) {
    UNROLL(e, EACH) {
        ivec2 at = indicesIn(rows, columns, ownPlace(e));
        square[e] = get(matrixAt(min(at.x, N - 1), firstColumn + min(at.y, N - 1)));
        if (max(at.x, at.y) >= N) square[e] = T(0);
    }
}

void storeSquare(ivec2 rows, ivec2 columns, int firstColumn) {
    UNROLL(e, EACH) {
        ivec2 at = indicesIn(rows, columns, ownPlace(e));
        if (max(at.x, at.y) < N) set(matrixAt(at.x, firstColumn + at.y), square[e]);
    }
}

void sweepPair() {
    int pair = int(gl_WorkGroupID.x);
    T negligible = get(NEGLIGIBLE), small = get(SMALL), vectors[EACH];
    loadSquare(blocksOf(pair), blocksOf(pair), 0);
    enter(true);
    lane = int(gl_LocalInvocationIndex);
    lanes = int(GROUP);
    set(NEGLIGIBLE, negligible);
    set(SMALL, small);
    UNROLL(e, EACH) set(matrixAt(ownPlace(e).x, ownPlace(e).y), square[e]);
    PHASE(true, startVectors())
    // The indices within a block meet once in a sweep.
    crosswise = args.turn > 0;
    [[dont_unroll]] for (int turn = 0; turn < (crosswise ? SIDE / 2 : SIDE - 1); turn++) takeTurn(true, turn);
    UNROLL(e, EACH) {
        square[e] = get(matrixAt(ownPlace(e).x, ownPlace(e).y));
        vectors[e] = get(vectorAt(ownPlace(e).y, ownPlace(e).x));
    }
    enter(false);
    storeSquare(blocksOf(pair), blocksOf(pair), 0);
    UNROLL(e, EACH) set(rotationAt(pair, ownPlace(e).yx), vectors[e]);
}

// Shared memory holds a square, and after it a pair's vectors by rows.
int leftAt(ivec2 at) { return at.x + at.y * (SIDE + 1); }
int rightAt(ivec2 at) { return SIDE * (SIDE + 1) + at.x * SIDE + at.y; }

void stashSquare(bool adjoint) {
    barrier();
    UNROLL(e, EACH) memory[leftAt(adjoint ? ownPlace(e).yx : ownPlace(e))] = conjugated(square[e], adjoint);
}

// The square, or its conjugate transpose, times a pair's vectors.
void multiplyBy(int pair, bool adjoint) {
    T vectors[EACH];
    UNROLL(e, EACH) vectors[e] = get(rotationAt(pair, ownPlace(e).yx));
    stashSquare(adjoint);
    UNROLL(e, EACH) memory[rightAt(ownPlace(e).yx)] = vectors[e];
    barrier();
    UNROLL(e, EACH) square[e] = T(OPAQUE_ONE - 1);
    [[dont_unroll]] for (int first = 0; first < SIDE; first += EACH) UNROLL(nth, EACH) {
        int k = first + int(nth);
        T x = memory[leftAt(ivec2(ownPlace(0).x, k))];
        UNROLL(e, EACH) square[e] = plusProduct(square[e], x, memory[rightAt(ivec2(k, ownPlace(e).y))]);
    }
}

// The squares between two pairs come first, and then those of the vectors.
void multiplySquare(int nth) {
    int count = blockPairs(), ofVectors = nth - count * (count - 1) / 2, firstColumn = ofVectors < 0 ? 0 : EVEN;
    ivec2 pairs = ofVectors < 0 ? pairsOf(nth, count) : placeOf(ofVectors, count), rows = blocksOf(pairs.x), columns = blocksOf(pairs.y);
    loadSquare(rows, columns, firstColumn);
    ROLLED(side, ofVectors < 0 ? 2 : 1) multiplyBy(side == 0 ? pairs.y : pairs.x, side == 1);
    if (ofVectors < 0) {
        storeSquare(columns, rows, 0);
        stashSquare(true);
        barrier();
        UNROLL(e, EACH) square[e] = memory[leftAt(ownPlace(e))];
    }
    storeSquare(rows, columns, firstColumn);
}

// There may be more squares than a dispatch has workgroups.
void multiplySquares() {
    int count = blockPairs(), squares = count * (count - 1) / 2 + (HAS_VECTORS ? count * count : 0);
    [[dont_unroll]] for (int nth = int(gl_WorkGroupID.x); nth < squares; nth += int(gl_NumWorkGroups.x)) multiplySquare(nth);
}
