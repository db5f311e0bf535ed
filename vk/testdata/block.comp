// Sets v = 3v + the sum of an argument block's words, for 64 words.
#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint v[]; };
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Block { uint v[]; };
layout(push_constant) uniform Arguments { Block block; Words words; uint count; };

void main() {
    uint sum = 0;
    for (uint i = 0; i < count; i++) sum += block.v[i];
    words.v[gl_LocalInvocationID.x] = 3 * words.v[gl_LocalInvocationID.x] + sum;
}
