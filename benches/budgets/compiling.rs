//! Compiles the largest source of each awkward shape.

use cpu_time::ThreadTime;
use puffadder::Script;

use crate::section;

const SOURCE_BYTES: usize = 256 << 10;
const MAX_MILLISECONDS: f64 = 1000.0;

/// A shape is a start, a piece to repeat and an end. `@` in the piece is its number.
fn largest_source(shape: &str) -> String {
    let shape = shape.replace("\\n", "\n");
    let [start, piece, end] = shape.split('¦').collect::<Vec<_>>()[..] else { panic!("{shape} needs three parts") };
    let mut source = start.to_owned();
    for piece in (0..).map(|number| piece.replace('@', &number.to_string())) {
        if source.len() + piece.len() + end.len() > SOURCE_BYTES {
            break;
        }
        source += &piece;
    }
    source + end
}

pub fn is_bounded() -> bool {
    println!("Compiling 256 KiB, in milliseconds");
    let is_quick = |shape: &str| {
        let source = largest_source(shape);
        let time = |_| {
            let started = ThreadTime::now();
            drop(Script::compile(&source));
            started.elapsed().as_secs_f64() * 1e3
        };
        let least = (0..2).map(time).fold(f64::INFINITY, f64::min);
        println!("{least:>9.1}  {shape:.100}{}", if Script::compile(&source).is_ok() { "" } else { " (refused)" });
        least <= MAX_MILLISECONDS
    };
    section("sources").filter(|shape| !is_quick(shape)).count() == 0
}
