//! Which branches decide whether a block runs. This is the control dependence of Ferrante, Ottenstein
//! and Warren, on post-dominators that are found by the method of Cooper, Harvey and Kennedy.

use std::ops::Range;

use super::code::Block;

/// Sets the `controllers` of one function's blocks.
pub(super) fn find_controllers(all: &mut [Block], function: Range<usize>) {
    let first = function.start;
    let blocks = &mut all[function];
    let exit = blocks.len();
    // A header also leads straight to its merge block. Every block then reaches the exit, even in an
    // endless loop, and each depends on the constructs that hold it.
    let successors = Vec::from_iter(blocks.iter().map(|block| {
        let merge = block.construct.map(|construct| construct.merge);
        let next = Vec::from_iter(block.successors.iter().chain(&merge).map(|next| next - first));
        if next.is_empty() { vec![exit] } else { next }
    }));
    let after = post_dominators(&successors);
    for (branch, targets) in successors.iter().enumerate() {
        for &target in targets {
            let path = std::iter::successors(Some(target), |&block| after[block]);
            for block in path.take_while(|&block| Some(block) != after[branch] && block != exit) {
                blocks[block].controllers.push(first + branch);
            }
        }
    }
}

/// Gives the nearest block through which all paths from each block go. The exit is the node after
/// the last block.
fn post_dominators(successors: &[Vec<usize>]) -> Vec<Option<usize>> {
    let exit = successors.len();
    let order = backward_post_order(successors);
    let mut rank = vec![0; exit + 1];
    order.iter().enumerate().for_each(|(position, &block)| rank[block] = position);

    let mut after = vec![None; exit + 1];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &block in order.iter().rev().skip(1) {
            let meet = |mut one: usize, mut other: usize| {
                while one != other {
                    let lower = if rank[one] < rank[other] { &mut one } else { &mut other };
                    *lower = after[*lower].unwrap_or(exit);
                }
                one
            };
            let known = |&next: &usize| next == exit || after[next].is_some();
            let found = successors[block].iter().copied().filter(known).reduce(meet);
            has_changed |= found != after[block];
            after[block] = found;
        }
    }
    after
}

/// Gives the post-order of a search that goes backwards from the exit.
fn backward_post_order(successors: &[Vec<usize>]) -> Vec<usize> {
    let exit = successors.len();
    let mut predecessors = vec![Vec::new(); exit + 1];
    for (block, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&target| predecessors[target].push(block));
    }
    let mut order = Vec::new();
    let mut is_seen = vec![false; exit + 1];
    let mut stack = vec![(exit, false)];
    while let Some((block, is_done)) = stack.pop() {
        if is_done {
            order.push(block);
        } else if !std::mem::replace(&mut is_seen[block], true) {
            stack.push((block, true));
            stack.extend(predecessors[block].iter().map(|&earlier| (earlier, false)));
        }
    }
    order
}
