//! Families of near-copies. A family counts as one work when pieces are weighed, or code would seem more
//! common, and so more innocent, with each student who copied it.

use petgraph::unionfind::UnionFind;

pub struct Families {
    /// For each work, one member of its family, which stands for the family.
    heads: Vec<usize>,
}

impl Families {
    /// The families that `links` connect. A work with no link is a family of one.
    pub fn of_links(works: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Families {
        let mut sets = UnionFind::new(works);
        for (a, b) in links {
            sets.union(a, b);
        }
        Families { heads: sets.into_labeling() }
    }

    pub fn of(&self, work: usize) -> usize {
        self.heads[work]
    }
}
