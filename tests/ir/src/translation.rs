//! What a program keeps of its shader.

use vklab_device::Number;
use vklab_ir::{InstructionKind, Storage};

use crate::{interface, program};

#[test]
fn the_text_has_types_opcodes_lines_and_names() {
    let program = program(
        "shared float tile[8];
        float twice(float x) { return 2.0 * x; }
        void main() {
            uint i = gl_LocalInvocationIndex;
            vec2 pair = vec2(i, sqrt(float(data[i])));
            tile[i] = twice(pair.y);
            barrier();
            for (uint k = 0; k < i && tile[k] > 1.0; k++) {
                atomicAdd(data[0], k);
            }
        }",
    );
    insta::assert_snapshot!(program.to_string());
}

#[test]
fn each_cell_has_the_name_that_the_shader_would_give_it() {
    let program = program(
        "struct Body { double mass; vec2 path[2]; mat2 turn; };
        void main() { Body bodies[2]; bodies[data[0]].mass = 1.0; }",
    );
    let cells = program.locals.entries()[0].cells;
    let names = Vec::from_iter(cells.iter().map(|cell| program.cell_name(cell).unwrap()));
    assert_eq!(names.len(), 18);
    assert_eq!(names[..3], ["bodies[0].mass", "bodies[0].path[0].x", "bodies[0].path[0].y"]);
    assert_eq!(names[16], "bodies[1].turn[1].x");
}

#[test]
fn reflection_and_the_program_agree_on_a_specialized_length() {
    let code = "layout(constant_id = 0) const int N = 1;
        const ivec2 SHAPE = ivec2(N, 3 * N + 1);
        const int LENGTH = N > 0 ? SHAPE.yx.x - 100 / N : 7;
        shared uint tile[LENGTH];
        void main() { tile[data[0]] = 1; data[1] = LENGTH; }";
    for (n, length) in [(10, 21), (0, 7)] {
        let interface = interface(code, &[(0, Number::Int(n))]);
        let program = vklab_ir::translate(&interface.desc).unwrap();
        assert_eq!(interface.shared_bytes, 4 * length);
        let size = 4 * length as u32;
        assert!(
            program.variables.entries().iter().any(|it| it.storage == Storage::Shared { size })
        );
        let stored = program.accesses.entries().last().unwrap().parts[0].value;
        assert_eq!(program.constant(stored), Some(length));
    }
}

#[test]
fn an_operation_on_constants_is_counted_and_not_run() {
    let code =
        "layout(constant_id = 0) const float X = 2.0; void main() { data[0] = uint(X * X); }";
    let program = program(code);
    let instructions = program.instructions.entries();
    assert!(!instructions.iter().any(|it| matches!(it.kind, InstructionKind::Compute(_))));
    let costs = program.blocks.entries().iter().flat_map(|block| &block.costs);
    let totals = costs.fold((0, 0), |sum, cost| (sum.0 + cost.instructions, sum.1 + cost.flops));
    assert_eq!(totals, (3, 1));
}
