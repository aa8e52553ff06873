//! Which branches decide whether a block runs. This is the control dependence of Ferrante, Ottenstein
//! and Warren, on post-dominators that are found by the method of Cooper, Harvey and Kennedy.

/// Gives the branches that control each block of a function. Every block must reach the exit, which
/// is the node after the last block.
pub(super) fn controllers(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let exit = successors.len();
    let after = post_dominators(successors);
    let mut controllers = vec![Vec::new(); exit];
    for (branch, targets) in successors.iter().enumerate() {
        for &target in targets {
            let path = std::iter::successors(Some(target), |&block| after[block]);
            for block in path.take_while(|&block| Some(block) != after[branch] && block != exit) {
                controllers[block].push(branch);
            }
        }
    }
    controllers
}

/// Gives the nearest block through which all paths from each block go.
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
