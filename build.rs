fn main() {
    // The built-in problems and the templates are embedded, so a change to one must rebuild the binary.
    println!("cargo::rerun-if-changed=problems");
    println!("cargo::rerun-if-changed=src/author/templates");
}
