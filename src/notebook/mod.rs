//! Scripts that build on each other. Values never leave their thread, so a notebook keeps them on one of its own.

mod state;

use std::fmt;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use crate::budget::stack;
use crate::{CancelHandle, Interpreter, Report, Response, RunError, Tool};
use state::State;

/// Runs one script after another, each with the variables, functions and imports of those before it.
///
/// Citations reach back through earlier scripts. The memory budget is for the whole notebook, and every other is
/// for each script. After an error or a spent budget it goes on, with whatever the failed script had assigned.
/// Scripts and host functions run on a thread of the notebook's own. Dropping it ends that, and frees everything.
///
/// ```
/// use puffadder::{Interpreter, Notebook};
///
/// let deals = r#"[{"amount": 120, "won": true}, {"amount": 40, "won": false}]"#.parse()?;
/// let mut notebook = Notebook::new(Interpreter::new().input("deals", deals));
///
/// notebook.run("won = [deal['amount'] for deal in deals if deal['won']]");
/// let report = notebook.run("sum(won)");
///
/// assert_eq!(report.deserialize::<u32>()?, 120);
/// assert_eq!(report.citations().records().next().unwrap().to_string(), "deals/0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Notebook {
    interpreter: Interpreter,
    scripts_run: usize,
    /// Started by the first script, and again after a bug has ended it.
    worker: Option<Worker>,
    /// The inputs that the worker has not seen.
    new_inputs: Vec<String>,
}

struct Request {
    source: String,
    number: usize,
    interpreter: Interpreter,
    new_inputs: Vec<String>,
}

struct Worker {
    requests: Sender<Request>,
    /// Behind a lock only so that a notebook is `Sync`.
    reports: Mutex<Receiver<Result<Report, RunError>>>,
    thread: JoinHandle<()>,
}

impl Notebook {
    /// An empty notebook with the interpreter's inputs, functions, modules and limits.
    pub fn new(interpreter: Interpreter) -> Self {
        Self { interpreter, scripts_run: 0, worker: None, new_inputs: Vec::new() }
    }

    /// Runs the next script, and waits for it. The report holds only what this script printed and answered.
    pub fn run(&mut self, source: &str) -> Report {
        self.scripts_run += 1;
        self.interpreter.check_settings().and_then(|()| self.ask_worker(source)).unwrap_or_else(Report::from)
    }

    /// Binds a response to a variable, from the next script on. The error is for a name that cannot be used.
    ///
    /// If that replaces an input called `deals`, values that came from the old one cite it as `deals@1`.
    pub fn add_input(&mut self, name: impl Into<String>, response: Response) -> Result<(), RunError> {
        let name = name.into();
        self.interpreter.check_input_name(&name)?;
        self.interpreter.inputs.insert(name.clone(), response);
        if !self.new_inputs.contains(&name) {
            self.new_inputs.push(name);
        }
        Ok(())
    }

    /// Replaces the handle that stops scripts. A handle stays cancelled, so give a new one to each script
    /// that is to be stopped on its own.
    pub fn set_cancel_handle(&mut self, handle: CancelHandle) {
        self.interpreter.cancel = Some(handle);
    }

    /// The tool to offer a model, as [`Interpreter::tool`] gives it, but telling that variables are kept.
    pub fn tool(&self) -> Tool {
        Tool::new(&self.interpreter, true)
    }

    fn ask_worker(&mut self, source: &str) -> Result<Report, RunError> {
        let worker = match &mut self.worker {
            Some(worker) => worker,
            none => {
                self.new_inputs = self.interpreter.inputs.keys().cloned().collect();
                none.insert(Worker::start()?)
            }
        };
        let (interpreter, new_inputs) = (self.interpreter.clone(), std::mem::take(&mut self.new_inputs));
        let reply = worker.ask(Request { source: source.into(), number: self.scripts_run, interpreter, new_inputs });
        reply.map_err(|bug| {
            self.stop_worker();
            RunError::internal(format!("{}. The notebook has lost its variables, and kept its inputs", bug.message()))
        })
    }

    fn stop_worker(&mut self) {
        if let Some(Worker { requests, thread, .. }) = self.worker.take() {
            drop(requests);
            // A panic has been reported already, or has nobody to be reported to.
            let _ = thread.join();
        }
    }
}

impl Worker {
    fn start() -> Result<Self, RunError> {
        let ((requests, received), (replies, reports)) = (mpsc::channel::<Request>(), mpsc::channel());
        let serve = move || {
            let mut state = None;
            for request in received {
                let run = || Ok(state.get_or_insert_with(|| State::new(&request.interpreter)).run(request));
                if replies.send(RunError::catching_panics(run)).is_err() {
                    break;
                }
            }
        };
        let thread = thread::Builder::new()
            .name("puffadder-notebook".into())
            .stack_size(stack::THREAD_SIZE)
            .spawn(|| stack::with_room(serve))
            .map_err(|error| RunError::internal(format!("cannot start the notebook's thread: {error}")))?;
        Ok(Self { requests, reports: Mutex::new(reports), thread })
    }

    fn ask(&mut self, request: Request) -> Result<Report, RunError> {
        let reports = self.reports.get_mut().unwrap_or_else(PoisonError::into_inner);
        let reply = self.requests.send(request).ok().and_then(|()| reports.recv().ok());
        reply.unwrap_or_else(|| Err(RunError::internal("the notebook's thread has ended")))
    }
}

impl Drop for Notebook {
    fn drop(&mut self) {
        self.stop_worker();
    }
}

impl fmt::Debug for Notebook {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Notebook")
            .field("interpreter", &self.interpreter)
            .field("scripts_run", &self.scripts_run)
            .finish_non_exhaustive()
    }
}
