// a has `rows` rows of `columns` words, and t is its transpose. Both are stored row by row.
layout(binding = 0) readonly buffer A { uint a[]; };
layout(binding = 1) writeonly buffer T { uint t[]; };
layout(push_constant) uniform Shape { uint rows; uint columns; };
