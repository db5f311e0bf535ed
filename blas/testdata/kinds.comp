#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Takes every kind of argument. With BOUND, WIDE, LONG or HOARDS it has a fault.
#ifdef WIDE
#define VKBLAS_GROUP_SIZE 1024
#else
#define VKBLAS_GROUP_SIZE 2
#endif
#include "vkblas.glsl"

layout(push_constant) uniform Arguments {
    FloatsBatchIn x;
    FloatsOut y;
    uint64_t counter;
    vec2 z;
    int shift;
    uint n;
#ifdef LONG
    layout(offset = 128) float late;
#endif
};

#ifdef BOUND
layout(binding = 3) buffer Bound { float bound; };
#endif
#ifdef HOARDS
shared vec4 hoard[1 << 16];
#endif

void main() {
    uint i = vkblasIndex();
    if (i >= n) return;
    atomicAdd(IntsOut(counter).at[0], 1);
    if (i < 2) y.at[i] = z.x * x.member[i].at[0] + z.y + shift;
}
