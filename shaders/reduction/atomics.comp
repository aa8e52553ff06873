#version 450
// Every lane goes to the result itself. There is no barrier, but all the atomics of the grid queue
// for the same three words.

#include "values.glsl"

void main() {
    add_to_result(summary_of_lane());
}
