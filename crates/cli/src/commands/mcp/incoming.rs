//! Reads the host's lines. Each request becomes a message for the server or an error for the host.
//!
//! The library's own reader drops a line that it cannot parse, and the host then waits for ever.

use std::io::{self, BufRead, Read};

use ctx_text::json::{Json, without_lone_surrogates};
use rmcp::model::{ErrorCode, JsonRpcMessage};
use rmcp::service::{RoleServer, RxJsonRpcMessage};
use serde_json::{Value, json};

use super::envelope::{Envelope, Scanner};

/// A longer request is answered with an error.
const MAX_LINE: u64 = ctx_files::MAX_DOCUMENT;

pub(super) type Message = RxJsonRpcMessage<RoleServer>;

pub(super) enum Incoming {
    Message(Box<Message>),
    /// The error that answers what the server could not be given.
    Refused(Value),
}

/// What the next line holds; `None` at the end of the input.
pub(super) fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<Incoming>>> {
    let mut line = Vec::new();
    if input.take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if !is_cut(&line) {
        return Ok(Some(parse_line(&line)));
    }

    let mut scanner = Scanner::default();
    scanner.feed(&line);
    while is_cut(&line) {
        line.clear();
        input.take(MAX_LINE).read_until(b'\n', &mut line)?;
        scanner.feed(&line);
    }
    let cause = "the message is larger than the limit of 16 MiB";
    let refused = refuse(scanner.finish(), ErrorCode::INVALID_REQUEST, cause);
    Ok(Some(Vec::from_iter(refused)))
}

fn is_cut(line: &[u8]) -> bool {
    line.len() as u64 == MAX_LINE && !line.ends_with(b"\n")
}

/// Half a character, which a host leaves when it cuts a text, becomes U+FFFD. The messages of a
/// batch are taken one by one.
fn parse_line(line: &[u8]) -> Vec<Incoming> {
    let line = without_lone_surrogates(&String::from_utf8_lossy(line));
    let line = line.trim_start_matches('\u{feff}').trim();
    if line.is_empty() {
        return Vec::new();
    }
    let mut messages = Json::Raw(line).raw_items();
    if messages.is_empty() {
        messages.push(line);
    }
    messages.into_iter().filter_map(parse_message).collect()
}

fn parse_message(text: &str) -> Option<Incoming> {
    let envelope = Envelope::of(text.as_bytes());
    let value: Value = match serde_json::from_str(text) {
        Ok(value) => value,
        Err(error) => {
            let cause = format!("the message is not JSON: {error}");
            return refuse(envelope, ErrorCode::PARSE_ERROR, &cause);
        }
    };
    let is_notification = envelope.id.is_none() && value["method"].is_string();
    match serde_json::from_value(value) {
        // The library takes a request whose id it cannot use for a notification.
        Ok(JsonRpcMessage::Notification(_)) if !is_notification => {}
        Ok(message) => return Some(Incoming::Message(Box::new(message))),
        Err(_) if is_notification => return None,
        Err(_) => {}
    }
    let cause = "a request needs \"jsonrpc\": \"2.0\", an id that is a string or an integer, a method, and params that are an object";
    refuse(envelope, ErrorCode::INVALID_REQUEST, cause)
}

/// A reply is never answered, since two programs could then trade errors without end.
fn refuse(envelope: Envelope, code: ErrorCode, cause: &str) -> Option<Incoming> {
    if envelope.has_outcome && !envelope.has_method {
        return None;
    }
    Some(Incoming::Refused(json!({
        "jsonrpc": "2.0",
        "id": envelope.id,
        "error": { "code": code, "message": cause },
    })))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each message as `ok`, and each refusal as its id and code.
    fn outcome(mut input: &[u8]) -> String {
        let mut told = Vec::new();
        while let Some(line) = next_line(&mut input).unwrap() {
            told.extend(line.into_iter().map(|incoming| match incoming {
                Incoming::Message(_) => "ok".to_owned(),
                Incoming::Refused(error) => format!("{} {}", error["id"], error["error"]["code"]),
            }));
        }
        told.join(", ")
    }

    #[test]
    fn every_request_is_passed_on_or_refused_under_its_id() {
        for (line, expected) in [
            (
                r#"{"jsonrpc":"2.0","id":1,"method":"x","params":{"a":"\ud83d"}}"#,
                "ok",
            ),
            (
                r#"{"jsonrpc":"2.0","id":1,"method":"x","params":{"a":"cut"#,
                "1 -32700",
            ),
            (
                r#"{"params":{"id":9,"a":"\",}",b},"id":"a:b"}"#,
                r#""a:b" -32700"#,
            ),
            (r#"{"id":2,"method":"ping"}"#, "2 -32600"),
            (r#"{"jsonrpc":"2.0","id":3}"#, "3 -32600"),
            (r#"{"jsonrpc":"2.0","id":4,"method":7}"#, "4 -32600"),
            (
                r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#,
                "1.5 -32600",
            ),
            (
                r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#,
                "null -32600",
            ),
            (
                r#"[{"jsonrpc":"2.0","id":5,"method":"ping"},{"id":6}]"#,
                "ok, 6 -32600",
            ),
            ("[]", "null -32600"),
            ("hello", "null -32700"),
            (r#"{"method":"notifications/odd","params":3}"#, ""),
            (r#"{"id":null,"error":"echoed"}"#, ""),
            (" \r\n", ""),
        ] {
            assert_eq!(outcome(line.as_bytes()), expected, "{line}");
        }
        let half =
            b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"x\",\"params\":{\"a\":\"\xf0\x9f\"}}";
        assert_eq!(outcome(half), "ok");
    }

    #[test]
    fn a_line_past_the_limit_is_refused_and_the_next_is_read() {
        let text = "a".repeat(MAX_LINE as usize);
        let long = format!(r#"{{"method":"x","params":{{"a":"{text}"}},"id":8}}"#);
        let next = r#"{"jsonrpc":"2.0","id":9,"method":"ping"}"#;
        assert_eq!(
            outcome(format!("{long}\n{next}\n").as_bytes()),
            "8 -32600, ok"
        );
    }
}
