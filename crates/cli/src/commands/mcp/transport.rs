//! Standard input and output, with the redaction gate on the way out.

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;

use rmcp::model::{
    ClientNotification, ContentBlock, ErrorData, JsonRpcMessage, RequestId, ServerResult,
};
use rmcp::service::{RoleServer, TxJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::mpsc;
use tokio::time::Instant;

use super::incoming::{self, Incoming, Message};
use crate::ui;

/// So many messages are read ahead of the server.
const MAX_QUEUED: usize = 16;
/// After the input has ended, requests that are still being worked on get this long.
const TIME_TO_FINISH: Duration = Duration::from_secs(60);

/// The server's connection to its host.
pub(super) struct Stdio {
    messages: mpsc::Receiver<Box<Message>>,
    unanswered: HashSet<RequestId>,
    /// The server has sent a request of its own.
    has_asked: bool,
    input_ended: Option<Instant>,
}

impl Stdio {
    /// Starts to read standard input.
    pub(super) fn start() -> Self {
        let (sender, messages) = mpsc::channel(MAX_QUEUED);
        std::thread::spawn(move || read_input(&sender));
        Self {
            messages,
            unanswered: HashSet::new(),
            has_asked: false,
            input_ended: None,
        }
    }

    fn forget(&mut self, id: Option<&RequestId>) {
        if let Some(id) = id {
            self.unanswered.remove(id);
        }
    }
}

fn read_input(server: &mpsc::Sender<Box<Message>>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    while let Some(line) = incoming::next_line(&mut input)? {
        for incoming in line {
            match incoming {
                Incoming::Message(message) => {
                    server.blocking_send(message).map_err(io::Error::other)?;
                }
                Incoming::Refused(error) => write_line(&error)?,
            }
        }
    }
    Ok(())
}

fn write_line(message: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut output = io::stdout().lock();
    output.write_all(&line)?;
    output.flush()
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        mut message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        match &message {
            JsonRpcMessage::Request(_) => self.has_asked = true,
            JsonRpcMessage::Response(response) => self.forget(Some(&response.id)),
            JsonRpcMessage::Error(failure) => self.forget(failure.id.as_ref()),
            JsonRpcMessage::Notification(_) => {}
        }
        gate(&mut message);
        std::future::ready(write_line(&message))
    }

    async fn receive(&mut self) -> Option<Message> {
        while let Some(message) = self.messages.recv().await {
            match &*message {
                // The library would answer only one of the two.
                JsonRpcMessage::Request(request) if self.unanswered.contains(&request.id) => {
                    let error = ErrorData::invalid_request("this id is still in use", None);
                    let id = Some(request.id.clone());
                    write_line(&TxJsonRpcMessage::<RoleServer>::error(error, id)).ok()?;
                    continue;
                }
                JsonRpcMessage::Request(request) => {
                    self.unanswered.insert(request.id.clone());
                }
                JsonRpcMessage::Notification(told) => {
                    if let ClientNotification::CancelledNotification(cancel) = &told.notification {
                        self.forget(cancel.params.request_id.as_ref());
                    }
                }
                // A reply to nothing would end a server that has not been initialised.
                _ if !self.has_asked => continue,
                _ => {}
            }
            return Some(*message);
        }
        // The server drops this wait to send each answer, and then asks again.
        let ended = *self.input_ended.get_or_insert_with(Instant::now);
        if !self.unanswered.is_empty() {
            tokio::time::sleep_until(ended + TIME_TO_FINISH).await;
        }
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Redacts a result or an error. The library's own errors quote the request, and never reach a tool.
fn gate(message: &mut TxJsonRpcMessage<RoleServer>) {
    match message {
        JsonRpcMessage::Error(failure) => {
            failure.error.message = ui::message(&failure.error.message).into();
            if let Some(data) = &mut failure.error.data {
                ctx_text::clean_strings(data);
            }
        }
        JsonRpcMessage::Response(response) => {
            let ServerResult::CallToolResult(result) = &mut response.result else {
                return;
            };
            for block in &mut result.content {
                if let ContentBlock::Text(block) = block {
                    block.text = ui::for_reading(&block.text);
                }
            }
        }
        _ => {}
    }
}
