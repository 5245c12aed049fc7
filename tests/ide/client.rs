//! A client of the real protocol, with a project in a temporary folder.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value, json};

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// Where the cursor is, in a text for [`Client::ask`].
pub const CURSOR: &str = "¦";

pub struct Client {
    pub server: Child,
    messages: Receiver<Value>,
    folder: tempfile::TempDir,
    /// The last that were published for each file.
    published: HashMap<String, Value>,
    counter: u64,
}

impl Client {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(json!({}), files).0
    }

    /// Also returns what the server can do.
    pub fn with(capabilities: Value, files: &[(&str, &str)]) -> (Self, Value) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ogre-script"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(serde_json::to_value(message).unwrap());
            }
        });
        let folder = tempfile::tempdir().unwrap();
        let mut client = Self { server, messages, folder, published: HashMap::new(), counter: 0 };
        std::fs::create_dir(client.path("")).unwrap();
        files.iter().for_each(|(name, text)| client.write(name, text));
        let params = json!({ "rootUri": client.uri(""), "capabilities": capabilities });
        let result = client.request("initialize", params);
        client.notify("initialized", json!({}));
        (client, result["capabilities"].clone())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("my gäme").join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.path(name).to_str().unwrap().replace(' ', "%20").replace('ä', "%C3%A4");
        format!("file://{path}")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        let input = self.server.stdin.as_mut().unwrap();
        input
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).unwrap();
        if let Some(uri) = message["params"]["uri"].as_str() {
            self.published.insert(uri.to_owned(), message["params"]["diagnostics"].clone());
        }
        message
    }

    /// The result, or else the error.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        let id = self.counter;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string(),
        );
        let response =
            std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == id).unwrap();
        response.get("result").unwrap_or(&response["error"]).clone()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Opens the file with this text, and asks about the place of the cursor in it.
    pub fn ask(&mut self, method: &str, name: &str, text: &str, mut params: Value) -> Value {
        self.open(name, &text.replace(CURSOR, ""));
        let before = text.split(CURSOR).next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["range"] = json!({ "start": position, "end": position });
        params["position"] = position;
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Waits until the file's diagnostics have these codes, and returns them.
    pub fn expect(&mut self, name: &str, codes: &[&str]) -> Value {
        let uri = if name.contains(':') { name.to_owned() } else { self.uri(name) };
        loop {
            if let Some(Value::Array(all)) = self.published.get(&uri)
                && all.iter().map(|fault| &fault["code"]).eq(codes)
            {
                return all.clone().into();
            }
            self.receive();
        }
    }

    /// The last diagnostics of each file that has any, without the path of the folder.
    pub fn all_diagnostics(&self) -> BTreeMap<String, Value> {
        let folder = self.folder.path().file_name().unwrap().to_str().unwrap();
        let plain = |value: &Value| value.to_string().replace(folder, "").parse().unwrap();
        let files = self.published.iter().filter(|(_, all)| **all != json!([]));
        files.map(|(uri, all)| (uri.replace(folder, ""), plain(all))).collect()
    }

    /// Each as `file line:character`.
    pub fn places(&self, locations: &Value) -> Vec<String> {
        let place = |location: &Value| {
            let (file, start) = (location["uri"].as_str().unwrap(), &location["range"]["start"]);
            format!("{} {}:{}", &file[self.uri("").len()..], start["line"], start["character"])
        };
        locations.as_array().unwrap().iter().map(place).collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

/// The text after the edits, whose characters are UTF-16's.
pub fn edited(text: &str, edits: &Value) -> String {
    let mut units: Vec<_> = text.encode_utf16().collect();
    let offset = |position: &Value| {
        let [line, character] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        text.split_inclusive('\n').take(line).flat_map(str::encode_utf16).count() + character
    };
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}
