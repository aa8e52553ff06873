#version 450
// The store does not check that its column lies within t.

// a has `rows` rows of `columns` words, and t is its transpose. Both are stored row by row.
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) writeonly buffer T { uint t[]; };
layout(push_constant) uniform Shape { uint rows; uint columns; };

layout(local_size_x = 32, local_size_y = 4) in;
layout(constant_id = 0) const uint HEIGHT = 32;  // of a tile: 4, 8, 16 or 32 rows of a
const uint WORDS = 1024;                         // of a tile
const uint WIDTH = WORDS / HEIGHT;

const uint BANKS = 32;
const uint RUNS = WORDS / BANKS;  // a run is the 32 words that one group of lanes moves at a time

// The tile in the order of the output, a run to each row. The spare word shifts each run by one bank.
shared uint turned[RUNS][BANKS + 1];

void loadTile(uint top, uint left) {
    for (uint run = gl_LocalInvocationID.y; run < RUNS; run += gl_WorkGroupSize.y) {
        uint element = run * BANKS + gl_LocalInvocationID.x;
        uint tileRow = element / WIDTH;
        uint tileColumn = element % WIDTH;

        // Beyond the edge this loads a copy of the edge, which is never stored.
        uint sourceRow = min(top + tileRow, rows - 1);
        uint sourceColumn = min(left + tileColumn, columns - 1);

        uint order = tileColumn * HEIGHT + tileRow;
        turned[order / BANKS][order % BANKS] = a[sourceRow * columns + sourceColumn];
    }
}

void storeTile(uint top, uint left) {
    for (uint run = gl_LocalInvocationID.y; run < RUNS; run += gl_WorkGroupSize.y) {
        uint order = run * BANKS + gl_LocalInvocationID.x;
        uint targetRow = left + order / HEIGHT;
        uint targetColumn = top + order % HEIGHT;
        if (targetRow < columns) {
            t[targetRow * rows + targetColumn] = turned[run][gl_LocalInvocationID.x];
        }
    }
}

void main() {
    uint top = gl_WorkGroupID.y * HEIGHT;
    uint left = gl_WorkGroupID.x * WIDTH;
    loadTile(top, left);
    barrier();
    storeTile(top, left);
}
