//! Prints a board: `board SEED SHAPE N K [MORE...]`, with the shapes listed in `main`.

use std::env;
use std::io::{self, BufWriter, Write};

type Jumps = Vec<(usize, usize)>;

/// SplitMix64, so that a seed gives the same test everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

fn link(path: &[usize]) -> Jumps {
    path.windows(2).map(|pair| (pair[0], pair[1])).collect()
}

/// Makes all of `starts` lose: half of them form a cycle, and the rest a chain into it.
fn trap(random: &mut Random, mut starts: Vec<usize>) -> Jumps {
    random.shuffle(&mut starts);
    starts.push(starts[(starts.len() - 1) / 2]);
    link(&starts)
}

/// One chain to the middle of the board, through all fields but every k-th. It has no cycle.
fn chain(random: &mut Random, fields: usize, die: usize) -> Jumps {
    let mut path: Vec<_> = (1..fields - 1).filter(|field| field % die != 0).collect();
    // The first roll reaches only the head, so the best route rides nearly all of the chain.
    random.shuffle(&mut path[die - 1..]);
    path.push(fields / 2 / die * die);
    link(&path)
}

/// A trap of `count` scattered fields. Every k-th field stays free, so there is a route.
fn lasso(random: &mut Random, fields: usize, die: usize, count: usize) -> Jumps {
    let mut starts: Vec<_> = (1..fields - 1).filter(|field| field % die != 1).collect();
    random.shuffle(&mut starts);
    starts.truncate(count);
    trap(random, starts)
}

/// A trap of k fields just before the goal, so a search must exhaust the board and fail.
fn wall(random: &mut Random, fields: usize, die: usize) -> Jumps {
    trap(random, (fields - 1 - die..fields - 1).collect())
}

/// Rooms behind walls of k fields. One field of each wall leads on, to a room anywhere on the
/// board, so the only route visits every room and turns back again and again. Needs k >= 3.
fn maze(random: &mut Random, fields: usize, die: usize) -> Jumps {
    let width = 4 * die;
    let last = fields / width - 1;
    let mut rooms: Vec<_> = (0..=last).map(|room| room * width).collect();
    random.shuffle(&mut rooms[1..last]);

    let mut jumps = Jumps::new();
    for (room, next) in link(&rooms) {
        let mut wall: Vec<_> = (room + width - die..room + width).collect();
        let door = wall.swap_remove(random.below(die));
        jumps.push((door, next + random.below(die)));
        jumps.extend(trap(random, wall));
    }
    jumps
}

/// `count` random jumps, none longer than `reach`.
fn scatter(random: &mut Random, fields: usize, count: usize, reach: usize) -> Jumps {
    let mut starts: Vec<_> = (1..fields - 1).collect();
    random.shuffle(&mut starts);
    let jump = |&from: &usize| {
        let (low, high) = (from.saturating_sub(reach), (from + reach).min(fields - 1));
        let to = low + random.below(high - low);
        (from, if to < from { to } else { to + 1 })
    };
    starts[..count].iter().map(jump).collect()
}

fn main() -> io::Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let number = |index: usize| arguments[index].parse::<usize>().expect("the argument is a number");
    let mut random = Random(number(0) as u64);
    let (fields, die) = (number(2), number(3));
    let mut jumps = match arguments[1].as_str() {
        "chain" => chain(&mut random, fields, die),
        "lasso" => lasso(&mut random, fields, die, number(4)),
        "wall" => wall(&mut random, fields, die),
        "maze" => maze(&mut random, fields, die),
        "random" => scatter(&mut random, fields, number(4), number(5)),
        shape => panic!("unknown shape {shape:?}"),
    };
    random.shuffle(&mut jumps);

    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{fields}\n{die}\n{}", jumps.len())?;
    for (from, to) in jumps {
        writeln!(out, "{from} {to}")?;
    }
    out.flush()
}
