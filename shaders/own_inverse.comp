#version 450
#extension GL_GOOGLE_include_directive : require
// lu.comp's inverse from the factors, for one shape. A row of X takes the place of that row of U, and then of L.
#define INVERTS
#include "skeleton/registers.glsl"

// From a known zero a compiler would make 0 − x into −x.
#define ZERO Real(OPAQUE_ONE - 1)

// Where the pivots take the column with each held row's number.
int targets[HELD];

void tellRow(uint r, uint u) {
    EACH_BLOCK_LEFT(block) IN_BLOCK(j, block) {
        tell(u, j, held[r][j]);
        if (j >= u) held[r][j] = j == u ? ONE : ZERO;
    }
}

// X·U = I.
void stepOfUpper(int k, uint u) {
    EACH_HELD(r) if (position[r] == k) tellRow(r, u);
    meet();
    T pivot = told(u, u);
    if (info == 0 && isZero(pivot)) info = k + 1;
    Divisor divisor = divisorOf(pivot);
    EACH_HELD(r) if (position[r] <= k) held[r][u] = divided(held[r][u], divisor);
    EACH_BLOCK_LEFT(block) {
        listen(u, block);
        EACH_HELD(r) if (position[r] <= k) eliminate(r, block, u, held[r][u]);
    }
}

// X·L = what that left.
void stepOfLower(int k, uint u) {
    int row = LISTED ? int(NOTE(k)) : k;
    EACH_HELD(r) {
        targets[r] = targets[r] == row ? k : targets[r] == k ? row : targets[r];
        if (position[r] > k) {
            tell(u, position[r] - k + u, held[r][u]);
            held[r][u] = ZERO;
        }
    }
    meet();
    UNROLL(nth, BLOCKS) {
        uint block = BLOCKS - 1 - nth;
        if (block == 0 || block < blocksLeft) UNROLL(place, BLOCK_SIZE) {
            uint j = (block + 1) * BLOCK_SIZE - 1 - place;
            if (j > u) EACH_HELD(r) held[r][u] = lessProduct(held[r][u], told(u, j), held[r][j]);
        }
    }
}

void takeStep(int k, uint u, bool backwards) {
    if (backwards) stepOfLower(k, u);
    else stepOfUpper(k, u);
}

void work() {
    EACH_ENTRY(nth) notes[noteOf(nth)] = givenPivot(listOf(nth), int(stepOf(nth)));
    takeSteps(false);
    if (TEAM == 1) barrier();
    EACH_HELD(r) targets[r] = position[r];
    takeSteps(true);
    EACH_HELD(r) if (position[r] >= 0) NOTE(position[r]) = targets[r];
    meet();
}
