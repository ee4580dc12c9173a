//! An HTTP server on loopback that answers from a function.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::Value;

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub path: String,
    pub query: HashMap<String, String>,
    /// In lower case.
    pub headers: String,
    /// How many requests to this path came before it.
    pub repeat: usize,
}

pub(crate) struct Reply {
    pub status: u16,
    /// One more line of headers, or nothing.
    pub header: String,
    pub body: Value,
}

impl Reply {
    pub(crate) fn new(status: u16, body: Value) -> Self {
        Self {
            status,
            header: String::new(),
            body,
        }
    }

    pub(crate) fn with(self, header: &str) -> Self {
        Self {
            header: format!("{header}\r\n"),
            ..self
        }
    }
}

pub(crate) struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Where `answer` gives nothing, the connection stays open and silent.
    pub(crate) fn start(answer: impl Fn(&Request) -> Option<Reply> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let log = server.requests.clone();
        std::thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let head: Vec<_> = BufReader::new(&stream)
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|line| !line.is_empty())
                    .collect();
                let target = head[0].split(' ').nth(1).unwrap();
                let (path, query) = target.split_once('?').unwrap_or((target, ""));
                let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
                let request = Request {
                    path: path.to_owned(),
                    query: pairs
                        .map(|(name, value)| (name.to_owned(), value.to_owned()))
                        .collect(),
                    headers: head.join("\n").to_lowercase(),
                    repeat: log
                        .lock()
                        .unwrap()
                        .iter()
                        .filter(|earlier| earlier.path == path)
                        .count(),
                };
                log.lock().unwrap().push(request.clone());
                let Some(Reply {
                    status,
                    header,
                    body,
                }) = answer(&request)
                else {
                    unanswered.push(stream);
                    continue;
                };
                let body = body.to_string();
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status} -\r\n{header}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                );
            }
        });
        server
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}
