// What a kernel for blas.Handle.Launch needs to find its data. See docs/kernels.md.
#ifndef VKBLAS_GLSL
#define VKBLAS_GLSL
#extension GL_EXT_buffer_reference : require

#ifndef VKBLAS_GROUP_SIZE
#define VKBLAS_GROUP_SIZE 256
#endif
layout(local_size_x = VKBLAS_GROUP_SIZE) in;

// Declares the types of push constant for elements of type T, whose real parts have that many bytes:
//
//   NameIn, NameOut            a Slice that is read, or written too: x.at[i]
//   NameBatchIn, NameBatchOut  a Batch: x.member[b].at[i]
#define VKBLAS_TYPES(Name, T, bytes) \
    layout(buffer_reference, std430, buffer_reference_align = bytes) readonly buffer Name##In { T at[]; }; \
    layout(buffer_reference, std430, buffer_reference_align = bytes) buffer Name##Out { T at[]; }; \
    layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Name##BatchIn { Name##In member[]; }; \
    layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Name##BatchOut { Name##Out member[]; }

VKBLAS_TYPES(Floats, float, 4);
VKBLAS_TYPES(Ints, int, 4);

// The number of this workgroup, and of this invocation, from 0. The last few lie past the count that was launched.
uint vkblasGroup() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
uint vkblasIndex() { return vkblasGroup() * VKBLAS_GROUP_SIZE + gl_LocalInvocationID.x; }

#endif
