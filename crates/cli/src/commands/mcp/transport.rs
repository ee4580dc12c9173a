//! Standard input and output, with the redaction gate on the way out.

use rmcp::model::{ContentBlock, JsonRpcMessage, ServerResult};
use rmcp::service::{RoleServer, RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;

use crate::ui;

/// Passes every result and error through the redaction gate on its way out. The library's own
/// errors quote the request, and never reach a tool.
pub struct Gated<T>(pub T);

impl<T: Transport<RoleServer>> Transport<RoleServer> for Gated<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        mut message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        gate(&mut message);
        self.0.send(message)
    }

    fn receive(&mut self) -> impl Future<Output = Option<RxJsonRpcMessage<RoleServer>>> + Send {
        self.0.receive()
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.0.close()
    }
}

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
