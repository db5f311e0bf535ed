#version 450
#extension GL_GOOGLE_include_directive : require
#define ROW_SUMS
#include "gemv.glsl"
