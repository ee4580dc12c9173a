//! Requests with a token, time limits and bounded retries.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ctx_text::json::Json;
use ureq::http::Uri;

use super::Api;
use crate::{Error, Result};

const REQUEST_TIME: Duration = Duration::from_secs(10);
/// For all requests of one read, with the waits between them.
const TOTAL_TIME: Duration = Duration::from_secs(25);
const MAX_RETRIES: u32 = 3;
const MAX_BODY: u64 = 16 << 20;
/// Discord refuses a request without a user agent of this shape.
const USER_AGENT: &str = concat!("DiscordBot (ctx-toolkit, ", env!("CARGO_PKG_VERSION"), ")");

/// What differs between the platforms.
pub(crate) struct Service {
    pub name: &'static str,
    pub url: &'static str,
    pub url_variable: &'static str,
    pub token_variable: &'static str,
    pub scheme: &'static str,
}

pub(crate) struct Client {
    service: &'static Service,
    agent: ureq::Agent,
    url: String,
    token: String,
    deadline: Instant,
}

pub(crate) struct Reply {
    pub status: u16,
    body: String,
    retry_after: Option<f64>,
}

impl Reply {
    pub(super) fn json(&self) -> Json<'_> {
        Json::parse(&self.body, &[]).unwrap_or_default()
    }

    fn is_throttled(&self) -> bool {
        self.status == 429 || self.json().get("error").is("ratelimited")
    }

    /// Discord's body has the wait in fractions of a second, and the header in whole ones.
    fn wait(&self) -> Option<Duration> {
        let exact = self
            .json()
            .get("retry_after")
            .string()
            .and_then(|seconds| seconds.parse().ok());
        let seconds = exact.into_iter().chain(self.retry_after).reduce(f64::max)?;
        Duration::try_from_secs_f64(seconds.min(86_400.0)).ok()
    }
}

fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost"
        || host
            .parse::<std::net::IpAddr>()
            .is_ok_and(|address| address.is_loopback())
}

impl Client {
    pub(super) fn new(service: &'static Service, api: &Api) -> Result<Self> {
        let token = api
            .token
            .as_ref()
            .ok_or(Error::NoToken(service.token_variable))?
            .0
            .clone();
        if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::Api(
                format!(
                    "{} holds characters that no token has",
                    service.token_variable
                )
                .into(),
            ));
        }
        let url = api
            .url
            .as_deref()
            .unwrap_or(service.url)
            .trim()
            .trim_end_matches('/');
        let is_safe = |url: &Uri| {
            url.scheme_str() == Some("https")
                || (url.scheme_str() == Some("http") && is_loopback(url))
        };
        let parsed = url.parse().ok().filter(is_safe).ok_or_else(|| {
            Error::Api(
                format!(
                    "{} must be an https address, or an http one on this machine",
                    service.url_variable
                )
                .into(),
            )
        })?;
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, but AWS-LC would add minutes to every install"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut config = ureq::Agent::config_builder()
            .tls_config(
                ureq::tls::TlsConfig::builder()
                    .unversioned_rustls_crypto_provider(provider)
                    .build(),
            )
            .timeout_global(Some(REQUEST_TIME))
            .max_redirects(0)
            .max_redirects_will_error(false)
            .http_status_as_error(false)
            .user_agent(USER_AGENT);
        if is_loopback(&parsed) {
            config = config.proxy(None);
        }
        Ok(Self {
            service,
            agent: config.build().into(),
            url: url.to_owned(),
            token,
            deadline: Instant::now() + TOTAL_TIME,
        })
    }

    /// A server or a proxy may repeat the token. A text too short to be a real one is left alone.
    fn without_token(&self, text: String) -> String {
        if self.token.len() < 8 {
            text
        } else {
            text.replace(&self.token, ctx_text::secrets::REDACTED)
        }
    }

    fn failed(&self, cause: impl std::fmt::Display) -> Error {
        Error::Api(
            self.without_token(format!("{} {cause}", self.service.name))
                .into(),
        )
    }

    fn once(
        &self,
        path: &str,
        query: &[(&str, String)],
    ) -> std::result::Result<Reply, ureq::Error> {
        let request = self.agent.get(format!("{}/{path}", self.url));
        let mut response = request
            .query_pairs(query.iter().map(|(name, value)| (*name, value.as_str())))
            .header(
                "Authorization",
                format!("{} {}", self.service.scheme, self.token),
            )
            .call()?;
        let retry_after = response
            .headers()
            .get("retry-after")
            .and_then(|value| value.to_str().ok()?.trim().parse().ok());
        let body = response
            .body_mut()
            .with_config()
            .limit(MAX_BODY)
            .read_to_vec()?;
        let body = self.without_token(String::from_utf8_lossy(&body).into_owned());
        Ok(Reply {
            status: response.status().as_u16(),
            body,
            retry_after,
        })
    }

    /// The reply, unless it is a redirect, or a throttling or server error that retries do not cure.
    pub(super) fn get(&self, path: &str, query: &[(&str, String)]) -> Result<Reply> {
        let mut retries = 0;
        loop {
            let left = self.deadline.saturating_duration_since(Instant::now());
            let pause = Duration::from_millis(250 << retries);
            let (wait, cause) = match Some(left)
                .filter(|left| !left.is_zero())
                .map(|_| self.once(path, query))
            {
                None => {
                    return Err(self.failed(format!(
                        "took more than {} seconds in all",
                        TOTAL_TIME.as_secs()
                    )));
                }
                Some(Err(ureq::Error::Timeout(_))) => {
                    let (name, seconds) = (self.service.name, REQUEST_TIME.as_secs());
                    return Err(Error::TimedOut(format!(
                        "{name} timed out after {seconds} seconds"
                    )));
                }
                Some(Err(error)) if retries == 0 => {
                    (Duration::ZERO, format!("cannot be reached: {error}"))
                }
                Some(Err(error)) => return Err(self.failed(format!("cannot be reached: {error}"))),
                Some(Ok(reply)) if reply.is_throttled() => {
                    let wait = reply.wait().unwrap_or(4 * pause);
                    (
                        wait,
                        format!(
                            "rate-limits this token (HTTP 429); try again in {} s",
                            wait.as_secs_f64().ceil()
                        ),
                    )
                }
                Some(Ok(Reply {
                    status: status @ 500..,
                    ..
                })) => (pause, format!("has a fault of its own (HTTP {status})")),
                Some(Ok(Reply {
                    status: 300..400, ..
                })) => {
                    return Err(self
                        .failed("answered with a redirect, which is never followed with a token"));
                }
                Some(Ok(reply)) => return Ok(reply),
            };
            if retries == MAX_RETRIES || wait >= left {
                return Err(self.failed(cause));
            }
            std::thread::sleep(wait);
            retries += 1;
        }
    }
}
