#version 450
// A condition that is only a name has no line of its own in what some compilers make.
// run: --groups 1 --buffer 0=u32:1
// holds: 7
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { uint total; };

void main() {
    bool is_set = true, is_first, is_again;
    uint kind;
    // add: is_first = true, is_again = false, kind = 1;
    total = is_set ? total + 1 : 0;
    if (is_set) total++;
    if (is_set) is_set = is_first;  // finds: uninitialized

    if ( is_set ) {  // against
        total += 2;
    }
    switch (kind) {  // finds: uninitialized  // against
    case 1:
        total += 2;
    }
    for (uint k = 0; k < 1; k++) {
        do {
            if (++total > 7) break;
        } while (is_again);  // finds: uninitialized  // against
    }
}
