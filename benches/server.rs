//! Times how long the language server takes to respond to an edit, using its real protocol.
//!
//! Usage: `cargo bench --profile release --features cli --bench server -- FOLDER [EDITS]`

use std::error::Error;
use std::io::BufReader;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

struct Client {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Client {
    fn notify(&mut self, method: &str, params: Value) -> Outcome {
        Ok(Message::from(Notification { method: method.into(), params }).write(&mut self.input)?)
    }

    fn request(&mut self, method: &str, params: Value) -> Outcome {
        let request = Request { id: 1.into(), method: method.into(), params };
        Message::from(request).write(&mut self.input)?;
        self.wait_for(|message| matches!(message, Message::Response(_)))
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Message) -> bool) -> Outcome {
        while !is_wanted(&Message::read(&mut self.output)?.ok_or("the server has gone")?) {}
        Ok(())
    }

    fn wait_for_diagnostics(&mut self, version: usize) -> Outcome {
        self.wait_for(|message| match message {
            Message::Notification(notification) => notification.params["version"] == version,
            _ => false,
        })
    }
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let (median, slow) = (times[times.len() / 2], times[times.len() * 95 / 100]);
    println!("{what}: median {median:.1?}, 95th percentile {slow:.1?}");
}

/// Returns the resident memory of a process. It works only on Linux.
fn memory(process: u32) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().to_owned())
}

fn main() -> Outcome {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let folder = std::path::absolute(arguments.next().unwrap_or("examples/harbour".into()))?;
    let edits = arguments.next().map_or(Ok(200), |count| count.parse::<usize>())?.max(1);
    let compiled = ogre_script::Compiler::open(&folder)?.compile();
    let largest =
        compiled.sources().max_by_key(|source| source.text().len()).ok_or("no scripts")?;
    let uri = format!("file://{}", largest.path().ok_or("no path")?.display());

    let mut command = Command::new(env!("CARGO_BIN_EXE_ogre-script"));
    let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = server.stdin.take().zip(server.stdout.take()).ok_or("no pipes")?;
    let mut client = Client { input, output: BufReader::new(output) };
    client.request("initialize", json!({ "rootUri": format!("file://{}", folder.display()) }))?;
    client.notify("initialized", json!({}))?;
    let text = format!(
        "material M {{ technique {{ pass {{\ntexture_unit {{ texture \n}} }} }} }}\n{}",
        largest.text()
    );
    let document = json!({ "uri": uri, "version": 0, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }))?;
    client.wait_for_diagnostics(0)?;

    let (mut diagnostics, mut completions) = (Vec::new(), Vec::new());
    let cursor = json!({ "line": 1, "character": 23 });
    for version in 1..=2 * edits {
        let document = json!({ "uri": uri, "version": version });
        let line_end = json!({ "line": 1, "character": 999 });
        let change =
            json!({ "range": { "start": cursor, "end": line_end }, "text": format!("a{version}") });
        let start = Instant::now();
        client.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        )?;
        if version % 2 == 0 {
            client.request(
                "textDocument/completion",
                json!({ "textDocument": document, "position": cursor }),
            )?;
            completions.push(start.elapsed());
            client.request("workspace/symbol", json!({ "query": "wait for the server" }))?;
        } else {
            client.wait_for_diagnostics(version)?;
            diagnostics.push(start.elapsed());
        }
        if version == edits / 5 || version == 2 * edits {
            println!("memory after {version} edits: {}", memory(server.id()).unwrap_or_default());
        }
    }
    report("from an edit to its diagnostics", diagnostics);
    report("from an edit to the completion of an image's name", completions);
    client.notify("exit", Value::Null)?;
    server.wait()?;
    Ok(())
}
