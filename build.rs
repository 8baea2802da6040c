fn main() {
    // The built-in problems are embedded, so a change to one must rebuild the binary.
    println!("cargo::rerun-if-changed=problems");
}
