//! Runs model-written Python over JSON responses, inside your process, and returns the answer with
//! the records behind it.
//!
//! ```
//! use puffadder::{Interpreter, Limits, Response};
//!
//! let accounts = Response::from_slice(br#"[
//!     {"name": "Acme", "type": "Customer", "arr": 120},
//!     {"name": "Birch", "type": "Prospect", "arr": 40},
//!     {"name": "Cobalt", "type": "Customer", "arr": 300}
//! ]"#)?;
//! let interpreter = Interpreter::new().input("accounts", accounts).limits(Limits::default().with_steps(10_000));
//!
//! let report = interpreter.run(r#"sum(a["arr"] for a in accounts if a["type"] == "Customer")"#);
//!
//! assert_eq!(report.deserialize::<u64>()?, 420);
//! let cited: Vec<_> = report.citations().records().map(|record| record.pointer()).collect();
//! assert_eq!(cited, ["/0", "/2"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A script gets CPython 3.13's answer or a clear refusal. It has no I/O, and runs within [`Limits`].
//!
//! Around that, an assistant shows the model a [`Profile`] of each response and offers it a [`Tool`], lets scripts
//! call plugins as [`HostFunction`]s, keeps their variables in a [`Notebook`], and replies with [`Report::render`].
//!
//! # Features
//!
//! All are on by default, and none changes this API. Its only types from other crates are those of `serde` and `serde_json`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `science` | numpy, scipy and pandas |
//! | `charts` | matplotlib. It implies `science` |
//! | `cli` | The `puffadder` command, which a host does not need |

#![warn(missing_docs, missing_debug_implementations, unnameable_types)]

mod budget;
mod host_function;
mod interpreter;
mod library;
mod limits;
mod notebook;
mod origin;
mod prompt;
mod report;
mod response;
mod runtime;
mod script;
mod syntax;

pub use budget::CancelHandle;
pub use host_function::{HostCall, HostError, HostFunction};
pub use interpreter::Interpreter;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use library::extremes::fuzzing::call_natives;
pub use limits::Limits;
pub use notebook::Notebook;
pub use prompt::Tool;
pub use report::{
    Artifact, ArtifactKind, Citations, CitedRecord, CitedRecords, CodeBlock, Coverage, DeserializeError, ErrorKind,
    Json, JsonObject, RecordName, Report, RunError, TracebackFrame, Usage, Warning, WarningKind,
};
pub use response::{InputError, Profile, Response};
pub use script::Script;

/// Has the tests run the examples in the guide.
#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
