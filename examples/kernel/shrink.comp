#version 450
#extension GL_GOOGLE_include_directive : require
// Keeps each element of x with its sign, but nearer to 0 by a threshold, and counts those that are left.
#include "vkblas.glsl"

layout(push_constant) uniform Arguments {
    FloatsOut x;
    IntsOut nonzeros;
    uint n;
    float threshold;
};

void main() {
    uint i = vkblasIndex();
    if (i >= n) return;
    float size = max(abs(x.at[i]) - threshold, 0);
    x.at[i] = sign(x.at[i]) * size;
    if (size > 0) atomicAdd(nonzeros.at[0], 1);
}
