fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (mut reached, mut rolls) = (1u128 << 1, 0);
    while reached >> 100 & 1 == 0 {
        reached = (1..=6).fold(0, |all, die| all | reached << die);
        for jump in numbers[2..].chunks(2) {
            reached = reached & !(1 << jump[0]) | (reached >> jump[0] & 1) << jump[1];
        }
        rolls += 1;
    }
    println!("{rolls}");
}
