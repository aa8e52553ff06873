//! The assignments that stay, even if only a print reads what they set.
//!
//! Such a value is often unfinished work, whose counts and hazards must not depend on the print. So
//! an assignment goes only with a branch or a function that goes, and that has all uses of its variable.

use std::collections::HashSet;

use rspirv::spirv::Op;

use super::code::{Code, Node, ids};
use super::slice::Slice;
use super::variables::{Place, Variables};

/// `for_prints` has the prints with all that they depend on, and the blocks `within` serve only them.
pub(super) fn that_stay(
    code: &Code,
    variables: &Variables,
    for_prints: &Slice,
    within: &HashSet<usize>,
) -> Vec<Node> {
    let nodes = || 0..code.instructions.len();
    let is_within = |node: Node| within.contains(&code.block_of[node]);
    let places = |node: Node| ids(code.instructions[node]).filter_map(|id| variables.place(id));
    let used_outside: HashSet<Place> =
        nodes().filter(|&node| !is_within(node)).flat_map(places).collect();

    // A loop's counter is set before the loop, and the loop goes all the same.
    let mut counters = Slice::new(code, variables);
    let is_loop = |&&block: &&usize| {
        code.blocks[block].construct.is_some_and(|it| it.continue_target.is_some())
    };
    counters.add(within.iter().filter(is_loop).map(|&block| code.blocks[block].terminator()));

    let stays = |&node: &Node| {
        let Some(place @ (Place::Local(id) | Place::Global(id))) = places(node).next() else {
            return false;
        };
        // glslang passes each argument in a variable that it calls `param`.
        let is_named = code.module.name(id).is_some_and(|name| name != "param");
        let goes = for_prints.has(node)
            && is_within(node)
            && (counters.has(node) || !used_outside.contains(&place));
        is_named && !goes
    };
    nodes().filter(|&node| code.opcode(node) == Op::Store).filter(stays).collect()
}
