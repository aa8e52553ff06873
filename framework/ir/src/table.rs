//! Typed indices, and the tables that they index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// The index of an entry in one kind of [`Table`].
pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A basic block. Blocks are numbered in structured order.
    BlockId,
    /// An instruction. Instructions are numbered in the order of their blocks.
    InstructionId,
    /// A constant, an SSA value or a cell. They share one numbering, so one side table serves all.
    SlotId,
    /// A variable that each invocation has for itself.
    LocalId,
    /// A variable in a buffer, in LDS or among the push constants.
    VariableId,
    /// A load, store or atomic. Accesses are numbered in the order of the program's text.
    AccessId,
    /// An inlining of a function. The entry point is the first.
    CallId,
    /// A source line. This is an index into the program's lines, and not a line number.
    LineId,
}

impl BlockId {
    pub const ENTRY: Self = Self(0);
}

impl CallId {
    pub const ENTRY: Self = Self(0);
}

impl LineId {
    /// This stands for the shader's file as a whole, where no line is known.
    pub const NONE: Self = Self(0);
}

/// A range of consecutive ids.
#[derive(Clone, Copy, Debug)]
pub struct Ids<I> {
    start: u32,
    end: u32,
    kind: PhantomData<I>,
}

impl<I: Id> Ids<I> {
    /// The range includes `start`, and not `end`.
    pub fn new(start: I, end: I) -> Self {
        Self { start: start.index() as u32, end: end.index() as u32, kind: PhantomData }
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = I> + Clone {
        (self.start as usize..self.end as usize).map(I::new)
    }

    pub fn count(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub fn get(self, position: usize) -> Option<I> {
        (position < self.count()).then(|| I::new(self.start as usize + position))
    }

    /// Returns the position of an id within the range.
    pub fn position(self, id: I) -> Option<usize> {
        id.index().checked_sub(self.start as usize).filter(|&position| position < self.count())
    }
}

/// A vector that only one kind of id can index.
#[derive(Clone, Debug)]
pub struct Table<I, T> {
    entries: Vec<T>,
    kind: PhantomData<I>,
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self { entries: Vec::new(), kind: PhantomData }
    }
}

impl<I: Id, T> Table<I, T> {
    pub fn push(&mut self, entry: T) -> I {
        self.entries.push(entry);
        I::new(self.entries.len() - 1)
    }

    /// Returns the id that the next entry will get.
    pub fn next_id(&self) -> I {
        I::new(self.entries.len())
    }

    pub fn ids(&self) -> Ids<I> {
        Ids::new(I::new(0), self.next_id())
    }

    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    pub fn entries_mut(&mut self) -> &mut [T] {
        &mut self.entries
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + Clone {
        self.entries.iter().enumerate().map(|(index, entry)| (I::new(index), entry))
    }

    /// Makes a side table, with an entry for each of this table's.
    pub fn map<U>(&self, entry: impl FnMut(&T) -> U) -> Table<I, U> {
        self.entries.iter().map(entry).collect()
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<All: IntoIterator<Item = T>>(entries: All) -> Self {
        Self { entries: entries.into_iter().collect(), kind: PhantomData }
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.entries[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.entries[id.index()]
    }
}
