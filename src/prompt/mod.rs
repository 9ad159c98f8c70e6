//! What a model reads: the tool that it is offered, and the report of its script.

mod rendering;
mod tool;

pub use tool::Tool;
