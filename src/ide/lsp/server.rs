//! The main loop, which handles messages in order and publishes diagnostics whenever no message is
//! waiting.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use gen_lsp_types::{LogMessageParams, MessageType};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::notifications::{self, Stale};
use super::publishing::Publisher;
use super::state::State;
use super::watching::Watch;
use super::{capabilities, reading, requests};

/// How long to wait after a change on disk. Files change in bursts, as in a checkout, and we reload
/// once for each burst.
const SETTLING_TIME: Duration = Duration::from_millis(100);

enum Event {
    Message(Message),
    /// A message that cannot be used, with the reason.
    Malformed(String),
    /// Something on disk has changed. If only the contents of files changed, this lists the files.
    DiskChanged(Option<Vec<PathBuf>>),
    Closed,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    New,
    Running,
    ShutDown,
}

#[derive(Default)]
struct Server {
    state: State,
    phase: Phase,
    publisher: Publisher,
    needs_publishing: bool,
    /// When to read the disk again.
    reload_at: Option<Instant>,
    /// Whether the projects' folders may differ from the folders that are being watched.
    has_new_folders: bool,
}

/// Runs the server on standard input and output. Returns whether the client shut it down cleanly.
pub(crate) fn serve() -> bool {
    let (sender, events) = mpsc::channel();
    let from_disk = sender.clone();
    let mut watch = Watch::new(move |files| _ = from_disk.send(Event::DiskChanged(files)));
    std::thread::spawn(move || read_messages(&sender));
    let mut server = Server::default();
    server.run(&events, &mut watch).is_ok() && server.phase == Phase::ShutDown
}

fn read_messages(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    while let Ok(message) = reading::next(&mut input) {
        if events.send(message.map_or_else(Event::Malformed, Event::Message)).is_err() {
            return;
        }
    }
    let _ = events.send(Event::Closed);
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::BufWriter::new(io::stdout().lock()))
}

impl Server {
    fn run(&mut self, events: &Receiver<Event>, watch: &mut Watch) -> io::Result<()> {
        loop {
            let mut event = events.try_recv().ok();
            if event.is_none() {
                self.catch_up(watch)?;
                event = match self.reload_at {
                    Some(due) => {
                        events.recv_timeout(due.saturating_duration_since(Instant::now())).ok()
                    }
                    None => Some(events.recv().unwrap_or(Event::Closed)),
                };
            }
            match event {
                None | Some(Event::Message(Message::Response(_))) => {}
                Some(Event::Closed) => return Ok(()),
                Some(Event::Message(Message::Notification(notification)))
                    if notification.method == "exit" =>
                {
                    return Ok(());
                }
                Some(Event::Message(Message::Notification(notification))) => {
                    self.handle_notification(&notification)
                }
                Some(Event::Message(Message::Request(request))) => send(self.answer(request))?,
                Some(Event::DiskChanged(files)) => {
                    let workspace = &self.state.workspace;
                    if files.is_none_or(|files| files.iter().any(|file| workspace.depends_on(file)))
                    {
                        self.reload_at.get_or_insert_with(|| Instant::now() + SETTLING_TIME);
                    }
                }
                Some(Event::Malformed(reason)) => {
                    // The message may have been a change to any open file.
                    self.state.open.values_mut().for_each(|file| file.is_out_of_sync = true);
                    let message = format!("a message could not be read: {reason}");
                    let params = LogMessageParams { kind: MessageType::Error, message };
                    send(Notification::new("window/logMessage".to_owned(), params))?;
                }
            }
        }
    }

    fn reload_if_due(&mut self) {
        if self.reload_at.take_if(|due| *due <= Instant::now()).is_some() {
            self.state.workspace.reload();
            (self.needs_publishing, self.has_new_folders) = (true, true);
        }
    }

    fn catch_up(&mut self, watch: &mut Watch) -> io::Result<()> {
        self.reload_if_due();
        if self.phase != Phase::Running || !std::mem::take(&mut self.needs_publishing) {
            return Ok(());
        }
        if std::mem::take(&mut self.has_new_folders)
            && watch.set_folders(self.state.workspace.watched_folders())
        {
            self.reload_at.get_or_insert_with(|| Instant::now() + SETTLING_TIME);
        }
        self.publisher.updates(&self.state).into_iter().try_for_each(send)
    }

    fn handle_notification(&mut self, Notification { method, params }: &Notification) {
        if self.phase != Phase::Running {
            return;
        }
        self.has_new_folders |= method == "initialized" || method == "textDocument/didOpen";
        match notifications::handle(&mut self.state, method, params) {
            Some(Stale::Text(path)) => _ = self.publisher.waiting.insert(path),
            Some(Stale::Disk) => self.reload_at = Some(Instant::now()),
            None if method == "initialized" => {}
            None => return,
        }
        self.needs_publishing = true;
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let refusal = |code, reason: &str| Err((code, reason.to_owned()));
        let result = match (self.phase, method.as_str()) {
            (Phase::New, "initialize") => {
                self.phase = Phase::Running;
                Ok(json!(capabilities::initialize(&mut self.state, &params)))
            }
            (Phase::New, _) => refusal(ErrorCode::ServerNotInitialized, "send `initialize` first"),
            (Phase::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "the server is shut down"),
            (_, "initialize") => {
                refusal(ErrorCode::InvalidRequest, "the server is already initialized")
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ => {
                self.reload_if_due();
                requests::answer(&self.state, &method, &params)
            }
        };
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err((code, reason)) => Response::new_err(id, code as i32, reason),
        }
    }
}
