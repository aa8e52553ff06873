//! The control-flow graph, dominators, loops and liveness.

use std::collections::HashSet;

use vklab_ir::analysis::{BrokenRule, ControlFlowGraph, Dominators, Liveness, Loops, verify};
use vklab_ir::{BlockId, InstructionKind, Program};

use crate::program;

const NESTED: &str = "uint first(uint n) {
    for (uint k = 0; k < n; k++) { if (data[k] == 3) return k; }
    return n;
}
void main() {
    for (uint i = 0; i < 4; i++) {
        switch (data[i]) { case 0: continue; case 1: data[1] = 1; default: data[2] = 2; }
        do {
            if (first(i) == 1) {
                data[3] = 3;
                break;
            }
        } while (data[4] > i || data[5] > i);
    }
    data[6] = 6;
}";

/// Returns the block of the first store on a line.
fn block_of_store(program: &Program, graph: &ControlFlowGraph, line: usize) -> BlockId {
    let (id, _) = (program.instructions.iter())
        .filter(|(_, it)| program.lines[it.line].number == Some(line))
        .find(|(_, it)| matches!(it.kind, InstructionKind::Access(id) if program.accesses[id].kind.writes()))
        .unwrap();
    graph.block_of(id)
}

fn reachable_without(graph: &ControlFlowGraph, removed: Option<BlockId>) -> HashSet<BlockId> {
    let mut reached = HashSet::new();
    let mut waiting = vec![BlockId::ENTRY];
    while let Some(block) = waiting.pop() {
        if Some(block) != removed && reached.insert(block) {
            waiting.extend(graph.successors(block));
        }
    }
    reached
}

#[test]
fn a_block_dominates_those_that_cannot_be_reached_without_it() {
    let graph = ControlFlowGraph::of(&program(NESTED));
    let dominators = Dominators::of(&graph);
    let reachable = reachable_without(&graph, None);
    assert!(reachable.len() > 20);
    for &upper in &reachable {
        let rest = reachable_without(&graph, Some(upper));
        for &lower in &reachable {
            assert_eq!(
                dominators.dominates(upper, lower),
                !rest.contains(&lower),
                "{upper} {lower}"
            );
        }
        assert!(graph.successors(upper).iter().all(|&to| graph.predecessors(to).contains(&upper)));
    }
}

#[test]
fn a_block_that_breaks_is_still_in_its_loop() {
    let program = program(NESTED);
    let graph = ControlFlowGraph::of(&program);
    let loops = Loops::of(&graph);
    let depths =
        [10, 13, 18].map(|line| loops.around(block_of_store(&program, &graph, line)).count());
    assert_eq!(depths, [1, 2, 0]);
    assert_eq!(graph.blocks().map(|block| loops.around(block).count()).max(), Some(3));
}

#[test]
fn a_variable_is_live_from_its_declaration_only_if_a_path_reads_it_unset() {
    let program = program(
        "void main() {
            uint set = 1, in_one_arm, in_both_arms, in_a_loop, unused, indexed[2];
            uvec2 half_set;
            if (data[0] > 0) { in_one_arm = 1; in_both_arms = 1; } else { in_both_arms = 2; }
            for (uint k = 0; k < data[1]; k++) { in_a_loop = k; indexed[k] = k; }
            half_set.x = 1;
            data[2] = set + in_one_arm + in_both_arms + in_a_loop + indexed[0];
            data[3] = half_set.x + half_set.y;
        }",
    );
    let graph = ControlFlowGraph::of(&program);
    let liveness = Liveness::of(&program, &graph);
    let mut live = Vec::new();
    for (id, instruction) in program.instructions.iter() {
        if let InstructionKind::Declare(local) = instruction.kind {
            let cells = program.locals[local].cells.iter();
            let cells = cells.filter(|&cell| liveness.is_live_after(cell, id));
            live.extend(cells.map(|cell| program.cell_name(cell).unwrap()));
        }
    }
    live.sort();
    assert_eq!(live, ["half_set.y", "in_a_loop", "in_one_arm", "indexed[0]", "indexed[1]"]);
}

#[test]
fn a_value_that_is_used_before_its_definition_breaks_a_rule() {
    let mut program = program("void main() { data[0] = data[1] + 1; }");
    program.instructions.entries_mut().reverse();
    assert!(matches!(verify(&program), Err(BrokenRule::NotDominated(..))));
}
