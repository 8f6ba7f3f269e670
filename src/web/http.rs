//! What both servers share: accepting connections, the headers of every reply, and telling whose page asks.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io::{self, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::{HeaderMap, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::Semaphore;

/// Well under the usual limit of 1,024 open files, which the sandboxes share.
const MOST_CONNECTIONS: usize = 400;
const HEADER_TIME: Duration = Duration::from_secs(10);
const BUFFER_BYTES: usize = 64 * 1024;
const BUSY: &str = "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 10\r\nConnection: close\r\n\
    Content-Type: text/plain; charset=utf-8\r\n\r\n\
    Hay demasiadas conexiones; espera un poco. / There are too many connections; wait a little.\n";

pub const HTML: &str = "text/html; charset=utf-8";
pub const JSON: &str = "application/json";
pub const TEXT: &str = "text/plain; charset=utf-8";

pub type Body = UnsyncBoxBody<Bytes, Infallible>;
pub type Reply = Response<Body>;
pub type Fields = HashMap<String, String>;

pub trait Site: Sync {
    fn answer(&'static self, request: Request<Incoming>) -> impl Future<Output = Reply> + Send;
}

/// Answers until the process is ended.
pub fn serve(listener: TcpListener, site: &'static impl Site) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(async {
            let (listener, room) = (
                tokio::net::TcpListener::from_std(listener)?,
                Arc::new(Semaphore::new(MOST_CONNECTIONS)),
            );
            loop {
                let Ok((stream, _)) = listener.accept().await else {
                    // Such as too many open files, which passes.
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    continue;
                };
                let Ok(seat) = Arc::clone(&room).try_acquire_owned() else {
                    let _ = stream
                        .into_std()
                        .and_then(|mut stream| stream.write_all(BUSY.as_bytes()));
                    continue;
                };
                let service = hyper::service::service_fn(move |request| async move {
                    Ok::<_, Infallible>(site.answer(request).await)
                });
                let mut http = http1::Builder::new();
                http.timer(TokioTimer::new())
                    .header_read_timeout(HEADER_TIME)
                    .max_buf_size(BUFFER_BYTES)
                    .keep_alive(false);
                tokio::spawn(async move {
                    // A client that goes away is its own business.
                    let _ = http.serve_connection(TokioIo::new(stream), service).await;
                    drop(seat);
                });
            }
        })
}

pub fn reply(status: StatusCode, kind: &'static str, body: impl Into<Bytes>) -> Reply {
    streamed(status, kind, Full::new(body.into()).boxed_unsync())
}

pub fn streamed(status: StatusCode, kind: &'static str, body: Body) -> Reply {
    let mut reply = Response::new(body);
    *reply.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // Addresses hold the token or the access code.
        (header::REFERRER_POLICY, "same-origin"),
        // Each page has the rest of its policy in itself.
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
        // Without this, nginx holds back the progress of an upload.
        (HeaderName::from_static("x-accel-buffering"), "no"),
    ];
    reply
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    reply
}

/// `to` is relative, and has only letters, digits and signs of ASCII.
pub fn redirect(to: &str) -> Reply {
    let mut reply = reply(StatusCode::SEE_OTHER, TEXT, "");
    reply
        .headers_mut()
        .extend(HeaderValue::from_str(to).map(|to| (header::LOCATION, to)));
    reply
}

pub fn fields(encoded: &[u8]) -> Fields {
    form_urlencoded::parse(encoded).into_owned().collect()
}

pub fn header(headers: &HeaderMap, name: impl header::AsHeaderName) -> &str {
    headers
        .get(name)
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default()
}

/// Whether a request names this machine as its host, and comes from no other site's page. The port may
/// be any, since a tunnel can change it.
pub fn is_local(headers: &HeaderMap) -> bool {
    let host = header(headers, header::HOST);
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    let is_own_page = headers
        .get(header::ORIGIN)
        .is_none_or(|origin| *origin == format!("http://{host}"));
    ["127.0.0.1", "localhost", "[::1]"].contains(&name) && is_own_page
}

/// Five bits a sign, with none that is mistaken for another when read off a board.
pub fn random_code(length: usize) -> io::Result<String> {
    const SIGNS: &[u8; 32] = b"abcdefghijkmnpqrstuvwxyz23456789";
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes
        .iter()
        .map(|byte| char::from(SIGNS[usize::from(byte % 32)]))
        .collect())
}

/// By their digests, so that the time taken says nothing of the secret.
pub fn is_secret(given: &str, secret: &str) -> bool {
    crate::digest::digest(&given.into()) == crate::digest::digest(&secret.into())
}
