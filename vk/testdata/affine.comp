// Sets v = v*FACTOR + addend for 64 words a workgroup. Two steps do not commute, so a chain shows its order.
#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint FACTOR = 1;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint v[]; };
layout(push_constant) uniform Arguments { Words words; uint addend; };

void main() {
    uint i = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64 + gl_LocalInvocationID.x;
    words.v[i] = words.v[i] * FACTOR + addend;
}
