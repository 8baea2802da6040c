// Mistake: follows jumps with no check for a cycle, and so loops for ever on one.
use std::collections::VecDeque;
use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<usize> = input
        .split_whitespace()
        .map(|token| token.parse().unwrap())
        .collect();
    let (n, k) = (numbers[0], numbers[1]);
    let mut jump = vec![None; n];
    for pair in numbers[3..].chunks(2) {
        jump[pair[0]] = Some(pair[1]);
    }

    let mut dist = vec![-1; n];
    dist[0] = 0;
    let mut queue = VecDeque::from([0]);
    while let Some(cur) = queue.pop_front() {
        for mut next in cur + 1..n.min(cur + k + 1) {
            while let Some(to) = jump[next] {
                next = to;
            }
            if dist[next] == -1 {
                dist[next] = dist[cur] + 1;
                queue.push_back(next);
            }
        }
    }
    println!("{}", dist[n - 1]);
}
