//! Lists of any length, stored end to end in one vector so that a tree needs no allocation for each node.

use std::marker::PhantomData;
use std::ops::Index;

#[derive(Debug)]
pub struct Pool<T>(Vec<T>);

/// One list in a [`Pool`].
#[derive(Debug)]
pub struct Run<T> {
    start: u32,
    length: u32,
    items: PhantomData<T>,
}

impl<T> Pool<T> {
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> Run<T> {
        let start = self.0.len();
        self.0.extend(items);
        Run { start: start as u32, length: (self.0.len() - start) as u32, items: PhantomData }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Pool<T> {
        Pool(Vec::new())
    }
}

impl<T> Index<Run<T>> for Pool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, run: Run<T>) -> &[T] {
        &self.0[run.start as usize..][..run.len()]
    }
}

impl<T> Run<T> {
    pub const EMPTY: Run<T> = Run { start: 0, length: 0, items: PhantomData };

    pub fn len(self) -> usize {
        self.length as usize
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }
}

// Deriving these would demand them of `T` too.
impl<T> Copy for Run<T> {}

impl<T> Clone for Run<T> {
    fn clone(&self) -> Run<T> {
        *self
    }
}

/// Lets a tree be indexed by its ids and runs: `tree[id]` for `tree.field[id]`.
macro_rules! index_by {
    ($tree:ty { $($field:ident: $index:ty => $output:ty,)* }) => {$(
        impl std::ops::Index<$index> for $tree {
            type Output = $output;

            #[inline]
            fn index(&self, index: $index) -> &$output {
                &self.$field[index]
            }
        }
    )*};
}

/// Declares typed indices.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        index_vec::define_index_type! {
            $(#[$doc])*
            pub struct $name = u32;
            DISABLE_MAX_INDEX_CHECK = true;
        }
    )*};
}

pub(super) use {ids, index_by};
