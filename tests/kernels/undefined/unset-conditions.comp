#version 450
// A condition that is only a name has no line of its own in what some compilers make.
// Each invocation meets one of them, since nothing is reported after a branch on such a value.
// run: --groups 1 --buffer 0=u32:4
// holds: 1, 2, 3, 4
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { uint y[]; };

void main() {
    uint i = gl_LocalInvocationID.x;
    bool is_set = true, is_first, is_again, is_last;
    uint kind;
    // add: is_first = true, is_again = false, is_last = true, kind = 1;
    y[i] = 0;
    if (i == 0) {
        if (is_set) is_set = is_first;  // finds: uninitialized

        if ( is_set ) {  // against
            y[i] = 1;
        }
    } else if (i == 1) {
        switch (kind) {  // finds: uninitialized  // against
        case 1:
            y[i] = 2;
        }
    } else if (i == 2) {
        do {
            y[i] += 3;
            if (y[i] > 7) break;
        } while (is_again);  // finds: uninitialized  // against
    } else {
        if ((is_last)) y[i] = 4;  // finds: uninitialized  // against
    }
}
