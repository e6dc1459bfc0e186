fn main() {
    println!("cargo:rerun-if-changed=../../src");
    cc::Build::new()
        .files(["../../src/mukummer.c", "../../src/mukummer_asm.S"])
        .flag("-ffreestanding")
        .compile("mukummer");
}
