//! The build script. It has the linker lay out the command's functions in the order of `order.txt`.
//!
//! A run lasts about a millisecond, and pays a page fault for each stretch of the executable that it is the first to
//! touch. Side by side, the functions that most runs use take far fewer. A name that no function has is ignored.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/bin/puffadder/layout");
    let variable = |name| env::var(name).unwrap_or_default();
    // Not every linker reads such a script, so it is given only to the one that Rust brings along for this target.
    let has_default_linker = variable("TARGET") == "x86_64-unknown-linux-gnu"
        && (variable("RUSTC_LINKER") + &variable("MOLD_PATH")).is_empty()
        && !variable("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if has_default_linker && variable("PROFILE") == "release" && !variable("CARGO_FEATURE_CLI").is_empty() {
        let path = PathBuf::from(variable("OUT_DIR")).join("order.ld");
        fs::write(&path, in_order(".rodata") + &in_order(".text"))?;
        println!("cargo::rustc-link-arg-bins=-T{}", path.display());
    }
    Ok(())
}

/// Gathers the listed functions' parts of a section: their code, or their jump tables. `17h` starts a symbol's hash.
fn in_order(section: &str) -> String {
    let parts: String = include_str!("order.txt")
        .lines()
        .map(|name| format!("*({section}.{name}17h* {section}.unlikely.{name}17h*)\n"))
        .collect();
    format!("SECTIONS {{ {section}.common : {{\n{parts}}} }} INSERT BEFORE {section};\n")
}
