//! A host on tokio: scripts run off the async threads, call an async plugin, and stop when nobody waits for them.
//!
//!     cargo run --example async_host

use std::error::Error;
use std::time::Duration;

use puffadder::{CancelHandle, HostError, HostFunction, Interpreter, Limits, Report, Response};
use tokio::runtime::Handle;
use tokio::task::JoinError;
use tokio::time::{sleep, timeout};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let interpreter = Interpreter::new().function(rate_plugin()).limits(Limits::default().with_steps(u64::MAX));

    let report = run(&interpreter, "round(250 * usd_rate('EUR'), 2)").await?;
    println!("250 euros are {} dollars", report.deserialize::<f64>()?);

    match timeout(Duration::from_millis(50), run(&interpreter, "while True: pass")).await {
        Ok(report) => println!("{}", report?.render(1000)),
        Err(_) => println!("Gave up on the endless script, which stops it"),
    }
    Ok(())
}

/// Runs a script. Dropping the future, as `timeout`, `select!` and a closed connection do, cancels it.
async fn run(interpreter: &Interpreter, script: &str) -> Result<Report, JoinError> {
    let guard = CancelOnDrop(CancelHandle::new());
    let (interpreter, script) = (interpreter.clone().cancel_handle(guard.0.clone()), script.to_owned());
    tokio::task::spawn_blocking(move || interpreter.run(&script)).await
}

struct CancelOnDrop(CancelHandle);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// A host function is not on an async thread, so it may block on a future.
fn rate_plugin() -> HostFunction {
    let runtime = Handle::current();
    HostFunction::new("usd_rate", move |call| {
        let currency = call.argument("currency")?;
        let fetched = runtime.block_on(async { timeout(call.time_left(), fetch_rate(currency)).await });
        let rate = fetched.map_err(|_| HostError::timed_out("the rates service did not answer"))?;
        Ok(Response::from_serialize(&rate.ok_or_else(|| HostError::not_found(format!("no rate for {currency}")))?)?)
    })
    .parameter("currency")
}

/// Stands for a request to a service.
async fn fetch_rate(currency: &str) -> Option<f64> {
    sleep(Duration::from_millis(5)).await;
    (currency == "EUR").then_some(1.1724)
}

#[test]
fn a_dropped_future_frees_its_thread() {
    main().unwrap();
    // With one blocking thread, the second script can only start once the first has stopped.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().max_blocking_threads(1).build().unwrap();
    runtime.block_on(async {
        let limits = Limits::default().with_steps(u64::MAX).with_timeout(Duration::from_secs(120));
        let interpreter = Interpreter::new().function(rate_plugin()).limits(limits);
        assert!(timeout(Duration::from_millis(20), run(&interpreter, "while True: pass")).await.is_err());
        let next = timeout(Duration::from_secs(60), run(&interpreter, "usd_rate('EUR')")).await;
        assert_eq!(next.unwrap().unwrap().deserialize::<f64>().unwrap(), 1.1724);
    });
}
