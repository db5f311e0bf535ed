#version 450
#extension GL_GOOGLE_include_directive : require
// result = the largest |Re x| + |Im x|. As an integer, a NaN is larger than any number.
#include "skeleton/vectors.glsl"

struct Acc {
    Real largest;
};

Acc empty() { return Acc(0); }
Acc shuffled(Acc acc, uint distance) { return Acc(shuffled(acc.largest, distance)); }
Acc merged(Acc left, Acc right) { return Acc(max(left.largest, right.largest)); }

Acc withTile(Acc acc, Tile tile) {
    careful = true;
    UNROLL(k, TILE) UNROLL(i, V) acc.largest = max(acc.largest, absSum(element(tile.x[k], i)));
    return acc;
}

#include "skeleton/reduce.glsl"

void finish(Acc total, Problem problem) { storeReal(resultAddress(problem), total.largest); }
