#version 450
#extension GL_GOOGLE_include_directive : require
// qr.comp's factorization and least squares, for one shape with no more columns than rows. No sum leaves its invocation.
#define BY_COLUMNS
#include "skeleton/registers.glsl"
#include "lib/reflector.glsl"

// All who write one of these write the same.
shared uint ranges[4 * PROBLEMS];

// Each of these passes over what a held column has below place u.
#define BELOW(j) IN_BLOCK(j, block) if (j > u)

void findLargest(uint r, uint u, inout uint below) { EACH_BLOCK_LEFT(block) BELOW(j) below = max(below, topOf(held[r][j])); }

void scaleAndSquare(uint r, uint u, Real scale, inout Real squares) {
    EACH_BLOCK_LEFT(block) BELOW(j) squares = add(squares, squaredModulus(held[r][j] = mul(scale, held[r][j])));
}

void addProducts(uint r, uint u, inout T product) {
    EACH_BLOCK_LEFT(block) {
        listen(u, block);
        BELOW(j) product = plusProduct(product, heard[place], held[r][j]);
    }
}

void subtractMultiple(uint r, uint u, T product) {
    EACH_BLOCK_LEFT(block) {
        listen(u, block);
        eliminate(r, block, u, product);
    }
}

void tellColumn(uint r, uint u, T inverse) {
    EACH_BLOCK_LEFT(block) IN_BLOCK(j, block) {
        if (j > u) held[r][j] = mul(inverse, held[r][j]);
        tell(u, j, held[r][j]);
    }
}

// Tells R's element, the reflector after it, and then the weight.
void makeReflector(uint r, int k, uint u) {
    uint below = 0;
    Real squares = 0;
    findLargest(r, u, below);
    scaleAndSquare(r, u, normalizer(exponentOfColumn(held[r][u], below)), squares);
    Reflector found = reflectorOf(held[r][u], below, squares);
    held[r][u] = found.diagonal;
    tell(u, WIDTH, NOTE(k) = found.weight);
    tellColumn(r, u, found.inverse);
}

void reflectColumns(int k, uint u) {
    EACH_HELD(r) if (r * TEAM < COLS && position[r] == k) makeReflector(r, k, u);
    meet();
    if (info == 0 && FLAG(HAS_INFO) && isZero(told(u, u))) info = k + 1;
    T weight = told(u, WIDTH);
    EACH_HELD(r) if (position[r] > k && !isZero(weight)) {
        // As if added to +0.
        T product = isZero(held[r][u]) ? T(0) : held[r][u];
        addProducts(r, u, product);
        product = mul(weight, product);
        held[r][u] = sub(held[r][u], product);
        subtractMultiple(r, u, product);
    }
}

// The rows above have turned round to the lines' far end.
#define ABOVE(j, u) UNROLL(block, BLOCKS) if (block == 0 || block >= blocksLeft) IN_BLOCK(j, block) if (block > 0 || j < (u))

void substitute(int k, uint u) {
    EACH_HELD(r) if (position[r] == k) ABOVE(j, u + 1) tell(u, j, held[r][j]);
    meet();
    EACH_HELD(r) if ((r + 1) * TEAM > COLS && position[r] >= int(COLS)) {
        held[r][u] = divided(held[r][u], divisorOf(told(u, u)));
        ABOVE(j, u) held[r][j] = lessProduct(held[r][j], told(u, j), held[r][u]);
    }
}

void takeStep(int k, uint u, bool backwards) {
    if (backwards) substitute(k, u);
    else reflectColumns(k, u);
}

ivec2 findShifts() {
    UNROLL(k, 4) ranges[4 * problem + k] = 0;
    meet();
    EACH_HELD(r) if (position[r] >= 0) {
        Real largest = 0;
        UNROLL(i, ROWS) largest = max(largest, magnitude(held[r][PAD + i]));
        bvec2 range = rangeOf(largest);
        UNROLL(k, 2) if (range[k]) ranges[4 * problem + (position[r] < COLS ? 0 : 2) + k] = 1;
    }
    meet();
    bvec4 found;
    UNROLL(k, 4) found[k] = ranges[4 * problem + k] != 0;
    return shiftsFor(found);
}

void rescale(ivec2 shifts, bool solved) {
    if (shifts != ivec2(0)) EACH_HELD(r) {
        int last = min(position[r], int(COLS) - 1);
        Real upper = leastSquaresScale(shifts, 0, position[r], int(COLS), solved), lower = leastSquaresScale(shifts, int(ROWS), position[r], int(COLS), solved);
        UNROLL(i, ROWS) held[r][PAD + i] = mul(int(i) <= last ? upper : lower, held[r][PAD + i]);
    }
}

void work() {
    ivec2 shifts;
    if (OTHERS > 0) rescale(shifts = findShifts(), false);
    takeSteps(false);
    if (OTHERS > 0) {
        takeSteps(true);
        rescale(shifts, true);
    } else {
        if (TEAM == 1) barrier();
        EACH_ENTRY(nth) store(offsetBy(listOf(nth), int(stepOf(nth))), notes[noteOf(nth)]);
    }
}
