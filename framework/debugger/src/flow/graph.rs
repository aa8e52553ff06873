//! The graph that tells which inputs each value was made of.

/// The most joins that are kept. Each takes 8 bytes.
const MAX_JOINS: usize = 1 << 25;
/// A node with this bit is an input, and its other bits are that input's address.
const INPUT: u32 = 1 << 31;
/// All buffers of a case share this many addresses.
pub(super) const ADDRESSES: u64 = INPUT as u64;
const FIRST_JOIN: u32 = 3;

/// What one value was made of: nothing, one input, or the join of two other nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Node(u32);

impl Node {
    /// No input has flowed into the value.
    pub const NONE: Self = Self(0);
    /// The value was not followed, so it could be made of anything.
    pub const LOST: Self = Self(1);
    /// A cell of a buffer with this node is the input at its own address.
    pub const OWN: Self = Self(2);

    pub fn input(address: u32) -> Self {
        Self(INPUT | address)
    }
}

/// Every join of a case. A value shares the nodes of its sources, so a join takes constant time.
#[derive(Default)]
pub(super) struct Graph {
    joins: Vec<[Node; 2]>,
    /// This has a bit for each join. All are clear between two calls of `inputs`.
    visited: Vec<u64>,
    /// All calls of `inputs` together have visited so many joins.
    pub visits: u64,
}

impl Graph {
    pub fn is_full(&self) -> bool {
        self.joins.len() == MAX_JOINS
    }

    #[inline]
    pub fn join(&mut self, a: Node, b: Node) -> Node {
        if a == Node::NONE || a == b {
            b
        } else if b == Node::NONE {
            a
        } else if a == Node::LOST || b == Node::LOST || self.is_full() {
            Node::LOST
        } else {
            self.joins.push([a, b]);
            Node(self.joins.len() as u32 - 1 + FIRST_JOIN)
        }
    }

    /// Gives the addresses of the inputs of some nodes in ascending order, unless one is lost.
    pub fn inputs(&mut self, mut pending: Vec<Node>) -> Option<Vec<u32>> {
        if pending.contains(&Node::LOST) {
            return None;
        }
        self.visited.resize(self.joins.len().div_ceil(64), 0);
        let mut addresses = Vec::new();
        let mut dirty_words = Vec::new();
        while let Some(Node(node)) = pending.pop() {
            if node & INPUT != 0 {
                addresses.push(node & !INPUT);
            } else if let Some(join) = node.checked_sub(FIRST_JOIN).map(|join| join as usize) {
                let word = &mut self.visited[join / 64];
                if *word == 0 {
                    dirty_words.push(join / 64);
                }
                if *word >> (join % 64) & 1 == 0 {
                    *word |= 1 << (join % 64);
                    self.visits += 1;
                    pending.extend(self.joins[join]);
                }
            }
        }
        dirty_words.into_iter().for_each(|word| self.visited[word] = 0);
        addresses.sort_unstable();
        addresses.dedup();
        Some(addresses)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_is_used_twice_is_visited_once() {
        let mut graph = Graph::default();
        let mut sum = Node::input(8);
        for address in [4, 0, 4].into_iter().cycle().take(90) {
            let term = graph.join(sum, Node::input(address));
            sum = graph.join(sum, term);
        }
        assert_eq!(graph.inputs(vec![sum]), Some(vec![0, 4, 8]));
        assert_eq!(graph.visits, 180);
        assert_eq!(graph.inputs(vec![sum]), Some(vec![0, 4, 8]));
    }

    #[test]
    fn what_is_made_of_a_lost_value_is_lost() {
        let mut graph = Graph::default();
        let sum = graph.join(Node::input(0), Node::LOST);
        assert_eq!(graph.inputs(vec![Node::input(4), sum]), None);
    }
}
