#version 450
#extension GL_GOOGLE_include_directive : require
#define COLUMN_SUMS
#include "gemv.glsl"
