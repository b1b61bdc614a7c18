//! A running `grade serve`, and a small HTTP client for it.

#![allow(dead_code, reason = "each test file uses a different part")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub struct Server {
    pub child: Child,
    pub address: String,
    /// The path of the printed link, with any secret.
    pub root: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Server {
    pub fn start(folder: &Path, args: &[&str]) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_grade"))
            .current_dir(folder)
            .env(
                "PATH",
                format!("/usr/bin:{}", std::env::var("PATH").unwrap()),
            )
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .args(["serve", "--port", "0"])
            .args(args)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut link = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut link)
            .unwrap();
        let link = link
            .trim()
            .strip_prefix("http://")
            .expect("a link on the first line");
        let (address, root) = link.split_at(link.find('/').unwrap());
        assert!(address.starts_with("127.0.0.1:"));
        Self {
            child,
            address: address.to_owned(),
            root: root.to_owned(),
        }
    }

    /// Sends a request. A `path` that starts with no slash is relative to the link.
    pub fn send(&self, method: &str, path: &str, headers: &[&str], body: &[u8]) -> Reply {
        let root = if path.starts_with('/') {
            ""
        } else {
            &self.root
        };
        // Version 1.0, so that the answer is not in chunks.
        let mut head = format!(
            "{method} {root}{path} HTTP/1.0\r\nContent-Length: {}\r\n",
            body.len()
        );
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            head += &format!("Host: {}\r\n", self.address);
        }
        head.extend(headers.iter().map(|header| format!("{header}\r\n")));
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream
            .write_all(&[head.as_bytes(), b"\r\n", body].concat())
            .unwrap();
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).unwrap();
        let end = reply
            .windows(4)
            .position(|bytes| bytes == b"\r\n\r\n")
            .unwrap();
        let head = String::from_utf8_lossy(&reply[..end]).into_owned();
        Reply {
            status: head[9..12].parse().unwrap(),
            head,
            body: reply.split_off(end + 4),
        }
    }

    pub fn get(&self, path: &str, headers: &[&str]) -> Reply {
        self.send("GET", path, headers, b"")
    }

    pub fn upload(&self, name: &str, headers: &[&str], files: &[(&str, &[u8])]) -> Reply {
        let mut body = Vec::new();
        for (path, bytes) in files {
            let head = format!(
                "--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{path}\"\r\n\r\n"
            );
            body.extend([head.as_bytes(), bytes, b"\r\n"].concat());
        }
        body.extend(b"--edge--\r\n");
        let headers = [
            headers,
            &["Content-Type: multipart/form-data; boundary=edge"],
        ]
        .concat();
        self.send("POST", &format!("check/{name}"), &headers, &body)
    }
}

/// Kills the server, as a crash would.
impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("no JSON: {}", self.text()))
    }
}
