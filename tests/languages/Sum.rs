fn depth(left: i64) -> i64 {
    if left == 0 { 0 } else { std::hint::black_box(depth(left - 1)) + 1 }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (a, b) = (numbers[0], numbers[1]);
    let result = match a {
        1 => depth(b),
        2 => a / b,
        3 => std::hint::black_box(vec![vec![1u8; 1 << 20]; b as usize]).len() as i64,
        _ => a + b,
    };
    println!("{result}");
}
