//! One yut puzzle takes less time than loading the program, and a sixth of that goes on relocating wgpu's tables. A
//! fixed load address spares it, at the price of address randomisation for the program's own image.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
