//! The pages and the two servers, over HTTP and in a real browser.

mod browser;
mod desk;
mod pages;
mod practice;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::support::*;

/// A server of ours on loopback, which is killed when dropped.
struct Server {
    process: Child,
    address: String,
}

struct Response {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start(desk: &Desk, line: &str) -> Server {
        let arguments: Vec<&str> = line.split_whitespace().chain(["--port", "0"]).collect();
        std::fs::create_dir_all(desk.path("tmp")).unwrap();
        let mut command = desk.command(&arguments);
        let mut process = command
            .env("TMPDIR", desk.path("tmp"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let address = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .expect("an address")
            .unwrap();
        Server { process, address }
    }

    /// The host with its port, and the path.
    fn place(&self) -> (&str, &str) {
        let rest = self.address.strip_prefix("http://").unwrap();
        rest.split_at(rest.find('/').unwrap())
    }

    /// `path` is relative to the server's address unless it begins with a slash.
    fn connect(&self, method: &str, path: &str, headers: &[&str]) -> TcpStream {
        let (host, root) = self.place();
        let path = if path.starts_with('/') {
            path.into()
        } else {
            format!("{root}{path}")
        };
        let own_host = format!("Host: {host}");
        let named = headers.iter().any(|header| header.starts_with("Host:"));
        let lines: String = headers
            .iter()
            .copied()
            .chain((!named).then_some(&*own_host))
            .map(|line| format!("{line}\r\n"))
            .collect();
        let mut stream = TcpStream::connect(host).unwrap();
        write!(stream, "{method} {path} HTTP/1.1\r\n{lines}\r\n").unwrap();
        stream
    }

    fn request(&self, method: &str, path: &str, headers: &[&str], body: &[u8]) -> Response {
        let length = format!("Content-Length: {}", body.len());
        let mut stream = self.connect(method, path, &[headers, &[&length]].concat());
        stream.write_all(body).unwrap();
        Response::read(stream)
    }

    fn get(&self, path: &str) -> Response {
        self.request("GET", path, &[], &[])
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Response {
    fn read(mut stream: TcpStream) -> Response {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response {
            status: head[9..12].parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("{}\n{}", self.head, self.body))
    }
}
