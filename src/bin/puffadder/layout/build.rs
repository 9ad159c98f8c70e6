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
        // The system caches a file in aligned blocks of up to 2 MiB, which one fault can map if the segments are aligned too.
        println!("cargo::rustc-link-arg-bins=-Wl,-z,max-page-size=2097152,-z,separate-loadable-segments");
    }
    Ok(())
}

/// Gathers the listed functions' parts of a section: their code, or their jump tables.
///
/// A symbol ends in a hash, from `17h` on, which tells the instances of a generic function apart but changes with the
/// compiler and the dependencies. So after the exact symbols come all that have the same names.
fn in_order(section: &str) -> String {
    let symbols = include_str!("order.txt").lines();
    let mut names: Vec<_> =
        symbols.clone().filter_map(|symbol| Some(format!("{}17h*", symbol.rsplit_once("17h")?.0))).collect();
    names.dedup();
    let parts: String = symbols
        .chain(names.iter().map(String::as_str))
        .map(|symbol| format!("*({section}.{symbol} {section}.unlikely.{symbol})\n"))
        .collect();
    format!("SECTIONS {{ {section}.common : {{\n{parts}}} }} INSERT BEFORE {section};\n")
}
