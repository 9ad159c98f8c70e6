//! The SDK's transport on standard input and output, with the parse error that JSON-RPC gives for a line that is not JSON.
//!
//! The SDK passes over such a line in silence, which leaves its sender waiting.

use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::{AsyncRwTransport, DEFAULT_MAX_LINE_LENGTH};
use rmcp::{ErrorData, RoleServer};
use tokio::io::{AsyncRead, ReadBuf, Stdin, Stdout};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

pub struct Stdio {
    inner: AsyncRwTransport<RoleServer, CheckedLines, Stdout>,
    faults: UnboundedReceiver<String>,
}

impl Stdio {
    pub fn new() -> Self {
        let ((stdin, stdout), (sender, faults)) = (rmcp::transport::stdio(), mpsc::unbounded_channel());
        Self { inner: AsyncRwTransport::new(CheckedLines { stdin, line: Vec::new(), faults: sender }, stdout), faults }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let mut faults = Vec::new();
            let received = {
                // Lines are checked only while the SDK reads, so no fault comes up between two polls of it.
                let mut reading = pin!(self.inner.receive());
                let stop_at_a_fault = |context: &mut Context| {
                    let received = reading.as_mut().poll(context);
                    faults.extend(std::iter::from_fn(|| self.faults.try_recv().ok()));
                    if received.is_pending() && faults.is_empty() { Poll::Pending } else { Poll::Ready(received) }
                };
                poll_fn(stop_at_a_fault).await
            };
            // The SDK may drop this future at any wait, so each reply is a task, and no wait holds a message.
            let reply = |fault| ServerJsonRpcMessage::error(ErrorData::parse_error(fault, None), None);
            let replies: Vec<_> = faults.into_iter().map(|fault| tokio::spawn(self.inner.send(reply(fault)))).collect();
            if let Poll::Ready(Some(message)) = received {
                return Some(message);
            }
            for reply in replies {
                reply.await.ok()?.ok()?;
            }
            if received.is_ready() {
                return None;
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.inner.close().await
    }
}

/// Standard input, unchanged. It tells of each line that passes and is not JSON.
struct CheckedLines {
    stdin: Stdin,
    line: Vec<u8>,
    faults: UnboundedSender<String>,
}

impl CheckedLines {
    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        // A line that is too long is for the SDK to refuse.
        if !text.is_empty()
            && line.len() <= DEFAULT_MAX_LINE_LENGTH
            && let Err(fault) = serde_json::from_slice::<serde_json::Value>(text)
        {
            // The receiver lives as long as this does.
            let _ = self.faults.send(format!("the line is not JSON: {fault}"));
        }
    }
}

impl AsyncRead for CheckedLines {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let start = buffer.filled().len();
        ready!(Pin::new(&mut self.stdin).poll_read(context, buffer))?;
        for piece in buffer.filled()[start..].split_inclusive(|&byte| byte == b'\n') {
            if self.line.len() <= DEFAULT_MAX_LINE_LENGTH {
                self.line.extend_from_slice(piece);
            }
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
        Poll::Ready(Ok(()))
    }
}
