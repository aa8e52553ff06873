#version 450
// Gives each lane four lists a workgroup apart, and loads each node as one pair of words.
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x = 64) in;

const uint LISTS = 4;
const uint END = 0;  // nodes[END] has the value 0, and its next is END

layout(binding = 0) readonly buffer Nodes { uvec2 nodes[]; };  // x is next, y is value
layout(binding = 1) readonly buffer Heads { uint heads[]; };
layout(binding = 2) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Size { uint n; };

struct Walker {
    uint at;
    uint sum;
};

Walker start(uint list) {
    Walker walker = Walker(END, 0);
    if (list < n) {
        walker.at = heads[list];
    }
    return walker;
}

void advance(inout Walker walker) {
    uvec2 node = nodes[walker.at];
    walker.at = node.x;
    walker.sum += node.y;
}

void finish(uint list, Walker walker) {
    if (list < n) {
        sums[list] = walker.sum;
    }
}

void main() {
    const uint stride = gl_WorkGroupSize.x;
    uint base = gl_WorkGroupID.x * LISTS * stride + gl_LocalInvocationID.x;

    Walker a = start(base);
    Walker b = start(base + stride);
    Walker c = start(base + 2 * stride);
    Walker d = start(base + 3 * stride);

    do {
        advance(a);
        advance(b);
        advance(c);
        advance(d);
    } while ((a.at | b.at | c.at | d.at) != END);

    finish(base, a);
    finish(base + stride, b);
    finish(base + 2 * stride, c);
    finish(base + 3 * stride, d);
}
