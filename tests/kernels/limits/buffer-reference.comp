#version 450
// run: --groups 1 --buffer 0=u64:1
#extension GL_EXT_buffer_reference : require  // finds: interface
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node { uint value; };
layout(binding = 0) buffer Root { Node first; };

void main() {
    first.value = 1;
}
