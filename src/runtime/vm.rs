//! The state of one run.

use std::any::Any;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use foldhash::HashMap;

use super::artifacts::Artifacts;
use super::eval::{Position, SiteCache, Trace};
use super::focus::Focus;
use super::prelude::*;
use super::value::{Input, Stamp, release};
use super::{Library, Printed};
use crate::budget::{BYTES_PER_STEP, CancelHandle, Steps, stack};
use crate::origin::Unions;
use crate::response::Response;
use crate::syntax::tree::{Name, Occupied};

/// How deep a walk of a value may recurse: `repr`, comparison, hashing, chained iterators and the like.
const MAX_NESTING: u32 = 3000;

pub(crate) struct Settings {
    pub(crate) steps: u64,
    pub(crate) memory_bytes: usize,
    pub(crate) call_depth: u32,
    pub(crate) output_bytes: usize,
    pub(crate) artifact_bytes: usize,
    pub(crate) prefers_png: bool,
    pub(crate) timeout: Duration,
    pub(crate) cancel: Option<CancelHandle>,
    pub(crate) now: SystemTime,
    /// What scripts may import.
    pub(crate) modules: Vec<&'static Module>,
}

/// Create it inside a [`memory::Scope`] and [`stack::with_room`]. Dropping it frees every value of the run.
/// The fields are laid out in this order, so that those which every node uses share two cache lines.
#[repr(C)]
pub(crate) struct Vm {
    pub(crate) steps: Steps,
    /// The program's statics, then one frame for each active call.
    pub(super) stack: MeteredVec<Value>,
    pub(super) frame_base: u32,
    pub(super) focus: Focus,
    pub(super) sites: Vec<SiteCache>,
    pub(crate) unions: Unions,
    /// Where the next frame goes.
    pub(super) top: usize,
    pub(super) trace: Trace,
    pub(super) tables: super::eval::Tables,
    pub(super) derivations: super::eval::Derivations,
    /// What `return` or `yield` is handing out, or what is being sent into a generator.
    pub(super) passed: Value,
    /// The way back into the generator that is being suspended or resumed, innermost first.
    pub(super) positions: Vec<Position>,
    /// The exceptions whose `except` blocks are running.
    pub(super) handling: Vec<Value>,
    /// How many `try` blocks with handlers are running. Errors inside one are usually caught, so they get no hints.
    pub(super) handlers_active: u32,
    /// Origins of the items that the running native has drawn from lazy iterators, if it cites its operands.
    pub(super) gathered: Option<Origin>,
    /// Values visited to work out what containers cite.
    pub(super) walked: u64,
    /// How many identities have been given out, to objects that were hashed and to NaNs.
    pub(super) identities: i64,
    /// Goes up whenever a class gains or loses a name or a descriptor, which outdates what is cached of any.
    pub(super) class_version: u64,
    /// Without a class, no library function can run the script's code unasked.
    pub(crate) has_classes: bool,
    pub(super) symbols: super::classes::Symbols,
    /// The host's limit. A script may set `call_depth` lower.
    max_call_depth: u32,
    pub(super) call_depth: u32,
    pub(super) calls_left: u32,
    nesting: u32,
    pub(super) stack_guard: stack::Guard,
    /// The addresses of the containers whose `repr` is being written.
    pub(super) being_written: Vec<usize>,
    pub(crate) printed: Printed,
    pub(super) output_left: usize,
    pub(crate) artifacts: Artifacts,
    pub(super) library: &'static Library,
    pub(super) modules: Vec<&'static Module>,
    /// The modules imported with `*`. A name that one of them lacks is refused rather than undefined.
    pub(super) starred_modules: Vec<&'static Module>,
    /// The first few modules that the script could not import.
    pub(crate) missing_modules: Vec<String>,
    pub(super) global_slots: HashMap<Name, u32>,
    /// What the host has bound to names that no loaded program mentions.
    pub(super) unmentioned_globals: HashMap<Name, Value>,
    /// The `__exit__` of each `with` that an uncatchable error has left, innermost first.
    pub(crate) skipped_exits: Vec<Value>,
    pub(crate) inputs: Vec<Rc<Input>>,
    pub(super) ascii_chars: Vec<Value>,
    pub(super) constants: HashMap<usize, Value>,
    library_state: Vec<Rc<dyn Any>>,
    /// The time of day as scripts see it, which stands still.
    pub(crate) now: SystemTime,
    // Last, so that it runs when every other field has let go of its values.
    _cycles: release::Scope,
}

impl Vm {
    pub(crate) fn new(library: &'static Library, settings: Settings) -> Self {
        let mut artifacts = Artifacts::default();
        artifacts.renew(settings.artifact_bytes, settings.prefers_png);
        Self {
            stack: MeteredVec::new(),
            top: 0,
            frame_base: 0,
            focus: Focus::default(),
            steps: Steps::new(settings.steps, settings.timeout, settings.cancel),
            unions: Unions::within(settings.memory_bytes / 4),
            sites: Vec::new(),
            trace: Trace::default(),
            tables: Default::default(),
            derivations: Default::default(),
            passed: Value::UNBOUND,
            positions: Vec::new(),
            handling: Vec::new(),
            gathered: None,
            walked: 0,
            handlers_active: 0,
            starred_modules: Vec::new(),
            missing_modules: Vec::new(),
            identities: 0,
            class_version: 0,
            has_classes: false,
            symbols: Default::default(),
            max_call_depth: settings.call_depth,
            call_depth: settings.call_depth,
            calls_left: settings.call_depth,
            nesting: 0,
            stack_guard: stack::Guard::new(),
            being_written: Vec::new(),
            printed: Printed::default(),
            output_left: settings.output_bytes,
            artifacts,
            library,
            modules: settings.modules,
            global_slots: HashMap::default(),
            unmentioned_globals: HashMap::default(),
            skipped_exits: Vec::new(),
            inputs: Vec::new(),
            ascii_chars: vec![Value::UNBOUND; 128],
            constants: HashMap::default(),
            library_state: Vec::new(),
            now: settings.now,
            _cycles: release::Scope::enter(),
        }
    }

    /// Gives the next script of a notebook budgets, a clock and an output of its own.
    pub(crate) fn renew(&mut self, settings: Settings) {
        self.steps = Steps::new(settings.steps, settings.timeout, settings.cancel);
        (self.output_left, self.now) = (settings.output_bytes, settings.now);
        (self.printed, self.focus, self.passed) = (Printed::default(), Focus::default(), Value::UNBOUND);
        self.walked = 0;
        self.artifacts.renew(settings.artifact_bytes, settings.prefers_png);
    }

    /// How many statics have been loaded, while no program is running.
    pub(crate) fn loaded_statics(&self) -> usize {
        self.top
    }

    /// Frees the constants and the sites past those given, which no code may refer to any longer.
    pub(crate) fn unload(&mut self, kept: &Occupied) {
        drop(self.stack.drain_from(kept.statics.len()));
        self.top = self.stack.len();
        self.sites.truncate(kept.sites as usize);
    }

    /// Makes a response part of the run, and returns its root value.
    pub(crate) fn add_input(&mut self, name: &str, response: &Response) -> Result<Value> {
        self.open_input(name, response)?.root()
    }

    pub(super) fn open_input(&mut self, name: &str, response: &Response) -> Result<Rc<Input>> {
        let first_record = self.inputs.last().map_or(1, |input| input.records().end);
        Input::open(name, response, first_record).inspect(|input| self.inputs.push(input.clone()))
    }

    #[inline(always)]
    pub(crate) fn charge(&mut self, steps: usize) -> Result<()> {
        Ok(self.steps.charge(steps as u64)?)
    }

    /// Charges for scanning or copying this much text.
    #[inline]
    pub(crate) fn charge_bytes(&mut self, bytes: usize) -> Result<()> {
        self.charge(bytes / BYTES_PER_STEP)
    }

    /// Runs one level of a recursive walk, or raises `RecursionError`.
    #[inline]
    pub(crate) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= MAX_NESTING || self.stack_guard.is_spent() {
            return Err(Self::recursion_error());
        }
        self.nesting += 1;
        let result = work(self);
        self.nesting -= 1;
        result
    }

    pub(crate) fn call_depth(&self) -> u32 {
        self.call_depth
    }

    pub(crate) fn set_call_depth(&mut self, depth: u32) {
        let active = self.call_depth - self.calls_left;
        self.call_depth = depth.min(self.max_call_depth).max(active);
        self.calls_left = self.call_depth - active;
    }

    pub(super) fn recursion_error() -> Error {
        Error::new(&exceptions::RECURSION_ERROR, "maximum recursion depth exceeded")
    }

    /// A value that is made once a run, so that it keeps its identity. `key` is the address of a static.
    pub(crate) fn constant(&mut self, key: usize, make: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        if let Some(value) = self.constants.get(&key) {
            return Ok(value.clone());
        }
        let value = make(self)?;
        self.constants.insert(key, value.clone());
        Ok(value)
    }

    /// A library module's own state for this run, such as a setting. For code citations, each use counts as a change.
    pub(crate) fn state<T: Any + Default>(&mut self) -> Rc<T> {
        let stamped = self.unstamped_state::<(Stamp, Rc<T>)>();
        stamped.0.note_change();
        stamped.1.clone()
    }

    /// The same for a cache, which scripts cannot see, or for state that has stamps of its own.
    pub(crate) fn unstamped_state<T: Any + Default>(&mut self) -> Rc<T> {
        self.library_state.iter().find_map(|state| state.clone().downcast().ok()).unwrap_or_else(|| {
            let state = Rc::new(T::default());
            self.library_state.push(state.clone());
            state
        })
    }

    /// A look at that state, if there is any yet.
    #[inline]
    pub(crate) fn existing_state<T: Any>(&self) -> Option<&T> {
        self.library_state.iter().find_map(|state| state.downcast_ref())
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.inputs.iter().for_each(|input| input.close());
    }
}
