// Loads tiles along a vector whose elements are X_STEP apart.
#define ROWS 1u
#define PER_ITEM V
#define ROW_STEP 0 // a leaf points at its own row
#include "skeleton/leaf.glsl"

void loadPackets(Leaf leaf, inout Tile tile) {
    if (PACKED || X_STEP == SIZE && (!READS_Y || args.y.step == SIZE) && args.count >= V) {
        UNROLL(k, TILE) {
            tile.x[k] = loadContiguous(clamped(leaf.x, tile.first[k], args.count));
            if (READS_Y) tile.y[k] = loadContiguous(clamped(leaf.y, tile.first[k], args.count));
        }
        if (mayStraddleWords(leaf.x, args.count)) {
            UNROLL(k, TILE) tile.x[k] = realigned(tile.x[k], leaf.x, tile.first[k], args.count);
        }
        if (READS_Y && mayStraddleWords(leaf.y, args.count)) {
            UNROLL(k, TILE) tile.y[k] = realigned(tile.y[k], leaf.y, tile.first[k], args.count);
        }
    } else if (SIZE == 2 && READS_Y) {
        // x, then y: all 64 loads at once would cost GFX8 and GFX9 a wave.
        ROLLED(isY, 2) UNROLL(k, TILE) {
            tile.x[k] = tile.y[k];
            tile.y[k] = loadStrided(isY != 0 ? leaf.y : leaf.x, isY != 0 ? args.y.step : X_STEP, tile.first[k], args.count);
        }
    } else {
        UNROLL(k, TILE) {
            tile.x[k] = loadStrided(leaf.x, X_STEP, tile.first[k], args.count);
            if (READS_Y) tile.y[k] = loadStrided(leaf.y, args.y.step, tile.first[k], args.count);
        }
    }
    if (tile.first[TILE - 1] + V > args.count) {
        UNROLL(k, TILE) {
            tile.x[k] = trimmed(tile.x[k], tile.first[k], args.count);
            tile.y[k] = trimmed(tile.y[k], tile.first[k], args.count);
        }
    }
}
