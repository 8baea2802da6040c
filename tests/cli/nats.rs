//! A real NATS server on loopback, workers for it, and a plain client to look at it with.

use crate::support::*;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;

pub struct Server {
    pub port: u16,
    place: Place,
    flags: String,
    process: Option<Background>,
}

fn executable() -> Option<&'static str> {
    ["nats-server", "/usr/sbin/nats-server"]
        .into_iter()
        .find(|program| Command::new(program).arg("-v").output().is_ok())
}

impl Server {
    /// Says that the test is skipped if there is no server to start.
    pub fn start(flags: &str) -> Option<Server> {
        if executable().is_none() {
            assert!(!is_ci(), "CI must have nats-server");
            skip("nats-server is not installed");
            return None;
        }
        let mut server = Server { port: 0, place: Place::new(), flags: flags.into(), process: None };
        server.resume();
        Some(server)
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn lose_everything(&self) {
        std::fs::remove_dir_all(self.place.path("store")).unwrap();
    }

    pub fn resume(&mut self) {
        let port = if self.port == 0 { -1 } else { i32::from(self.port) };
        let line = format!("-a 127.0.0.1 -p {port} -sd store {}", self.flags);
        let process = Background::of(&mut self.place.command_of(executable().unwrap(), &line));
        process.wait_for("Server is ready");
        let log = process.stderr();
        self.port =
            log.split("connections on 127.0.0.1:").nth(1).unwrap().lines().next().unwrap().parse().unwrap();
        self.process = Some(process);
    }

    pub fn streams(&self) -> Vec<Value> {
        let names = Client::new(self).request("$JS.API.STREAM.NAMES", "");
        names["streams"].as_array().cloned().unwrap_or_default()
    }
}

pub struct Worker {
    pub process: Background,
    _place: Place,
}

impl Worker {
    /// With one slot and a cache of its own.
    pub fn start(server: &Server) -> Worker {
        Worker::in_place(Place::new(), &format!("--nats {}", server.url()))
    }

    pub fn in_place(place: Place, flags: &str) -> Worker {
        let process = Background::of(&mut place.command(&format!("worker -j 1 {flags}")));
        process.wait_for("is ready");
        Worker { process, _place: place }
    }

    pub fn jobs_done(&self) -> usize {
        self.process.stderr().matches(", job ").count()
    }
}

pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn new(server: &Server) -> Client {
        let stream = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        let mut client = Client(BufReader::new(stream));
        client.send("CONNECT {\"verbose\":false}\r\nSUB reply 1");
        client
    }

    fn send(&mut self, lines: &str) {
        self.0.get_mut().write_all(format!("{lines}\r\n").as_bytes()).unwrap();
    }

    pub fn subscribe(&mut self, subject: &str) {
        self.send(&format!("SUB {subject} 2"));
    }

    pub fn publish(&mut self, subject: &str, payload: &str) {
        self.send(&format!("PUB {subject} reply {}\r\n{payload}", payload.len()));
    }

    /// The subject to reply to, and the payload.
    pub fn receive(&mut self) -> (String, Value) {
        loop {
            let mut line = String::new();
            assert_ne!(self.0.read_line(&mut line).unwrap(), 0);
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["PING"] => self.send("PONG"),
                ["MSG", .., reply, size] => {
                    let mut payload = vec![0; size.parse::<usize>().unwrap() + 2];
                    self.0.read_exact(&mut payload).unwrap();
                    return (reply.into(), serde_json::from_slice(&payload).unwrap());
                }
                _ => {}
            }
        }
    }

    pub fn request(&mut self, subject: &str, payload: &str) -> Value {
        self.publish(subject, payload);
        self.receive().1
    }
}
