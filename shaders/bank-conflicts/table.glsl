const uint STARTS = 1024;  // a round starts at one of the table's first words
const uint READS = 32;     // of one round, 32 words apart and so all in one bank

layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer A { uint a[]; };  // the table, of 2 * STARTS words
layout(binding = 1) writeonly buffer T { uint t[]; };  // a checksum for each invocation
layout(push_constant) uniform Pattern { uint stride; uint rounds; };
