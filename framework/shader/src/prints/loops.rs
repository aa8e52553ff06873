//! Telling a loop that counts from one that waits, or never ends.
//!
//! A loop that counts, and in which nothing but printing happens, exists for its prints. Any other
//! loop stays, since it may wait for another invocation.

use std::collections::{HashMap, HashSet};

use super::code::{Code, Node, ids};
use super::variables::{Place, Variables};

/// Gives the last instruction of the header of each loop that does not count.
pub(super) fn not_counting(code: &Code, variables: &Variables) -> Vec<Node> {
    let headers = code.blocks.iter().enumerate().filter_map(|(header, block)| {
        let construct = block.construct.filter(|it| it.continue_target.is_some())?;
        let body = body(code, header, construct.merge);
        (!counts(code, variables, header, &body)).then(|| block.terminator())
    });
    headers.collect()
}

/// A structured loop is left only through its merge block, or by a return.
fn body(code: &Code, header: usize, merge: usize) -> HashSet<usize> {
    let mut body = HashSet::new();
    let mut waiting = vec![header];
    while let Some(block) = waiting.pop() {
        if block != merge && body.insert(block) {
            waiting.extend(&code.blocks[block].successors);
        }
    }
    body
}

/// Says whether the loop's end depends on a value that each turn computes from the one before.
fn counts(code: &Code, variables: &Variables, header: usize, body: &HashSet<usize>) -> bool {
    let sources = |node: Node| {
        let values = ids(code.instructions[node]).filter_map(|id| code.node_of.get(&id).copied());
        let read = variables.read_by(code, node).into_iter().filter(|&it| it != Place::Outside);
        let writers = read.flat_map(|place| variables.writers(place)).map(|writer| writer.node);
        let all = values.chain(writers);
        Vec::from_iter(all.filter(|&source| body.contains(&code.block_of[source])))
    };
    let mut exits = HashSet::new();
    let mut waiting = vec![header];
    while let Some(block) = waiting.pop() {
        if body.contains(&block) && exits.insert(block) {
            waiting.extend(&code.blocks[block].controllers);
        }
    }

    // The search has found a circle when it meets an instruction that it has not finished.
    let mut is_finished = HashMap::new();
    let mut stack = Vec::from_iter(exits.iter().map(|&it| (code.blocks[it].terminator(), false)));
    while let Some((node, is_leaving)) = stack.pop() {
        match is_finished.get(&node) {
            _ if is_leaving => _ = is_finished.insert(node, true),
            Some(false) => return true,
            Some(true) => {}
            None => {
                is_finished.insert(node, false);
                stack.push((node, true));
                stack.extend(sources(node).into_iter().map(|source| (source, false)));
            }
        }
    }
    false
}
