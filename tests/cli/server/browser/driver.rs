//! Drives a headless Chromium through the DevTools protocol, on a pipe.

use crate::server::support::*;
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

pub struct Browser {
    line: RefCell<Line>,
    _profile: Place,
}

struct Line {
    chromium: Child,
    replies: BufReader<ChildStdout>,
    last_id: u64,
    /// Errors of scripts, what the content policy has blocked, and requests for other sites.
    complaints: Vec<String>,
}

pub struct Tab<'a> {
    browser: &'a Browser,
    session: Value,
    url: String,
}

impl Browser {
    /// Says that the test is skipped if Chromium is not installed.
    pub fn start() -> Option<Browser> {
        let (program, profile) = (crate::browser::chromium()?, Place::new());
        let mut command = profile.command_of("sh", "-c 'exec \"$0\" \"$@\" 3<&0 4>&1 >/dev/null'");
        command.arg(program).args(crate::browser::usual_flags()).arg("--remote-debugging-pipe");
        let mut chromium =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let replies = BufReader::new(chromium.stdout.take().unwrap());
        Some(Browser {
            line: Line { chromium, replies, last_id: 0, complaints: Vec::new() }.into(),
            _profile: profile,
        })
    }

    fn call(&self, session: &Value, method: &str, params: Value) -> Value {
        let line = &mut *self.line.borrow_mut();
        line.last_id += 1;
        let mut request = json!({"id": line.last_id, "method": method, "params": params});
        if !session.is_null() {
            request["sessionId"] = session.clone();
        }
        line.chromium.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            line.replies.read_until(0, &mut bytes).unwrap();
            let message: Value =
                serde_json::from_slice(bytes.strip_suffix(b"\0").expect("Chromium has ended")).unwrap();
            let (event, params) = (message["method"].as_str().unwrap_or_default(), &message["params"]);
            let is_foreign = |url: &str| !url.starts_with("http://127.0.0.1:") && !url.starts_with("data:");
            if message["id"] == line.last_id {
                return message["result"].clone();
            } else if event == "Runtime.exceptionThrown"
                || event == "Log.entryAdded" && params["entry"]["source"] == "security"
                || event == "Network.requestWillBeSent"
                    && params["request"]["url"].as_str().is_some_and(is_foreign)
            {
                line.complaints.push(params.to_string());
            }
        }
    }

    /// A tab with cookies of its own.
    pub fn tab(&self, server: &Server) -> Tab<'_> {
        let call = |method, params| self.call(&Value::Null, method, params);
        let context = call("Target.createBrowserContext", json!({}))["browserContextId"].clone();
        let target = call("Target.createTarget", json!({"url": "about:blank", "browserContextId": context}))
            ["targetId"]
            .clone();
        let session =
            call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].clone();
        let tab = Tab { browser: self, session, url: server.url.clone() };
        for method in ["Runtime.enable", "Log.enable", "Network.enable"] {
            tab.call(method, json!({}));
        }
        tab.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        tab
    }

    /// A tab in which the person has entered their code and chosen a password, by keyboard.
    pub fn joined(&self, server: &Server, id: &str) -> Tab<'_> {
        let tab = self.tab(server);
        tab.open("/").click_link("First time").fill("[name=code]", &server.code_of(id));
        tab.press("Tab")
            .write(PASSWORD)
            .press("Tab")
            .write(PASSWORD)
            .press("Enter")
            .sees(&format!("You sign in with the id {id}."));
        tab
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let line = self.line.get_mut();
        // Chromium ends, with its helpers, when its pipe is closed.
        drop(line.chromium.stdin.take());
        let _ = std::io::copy(&mut line.replies, &mut std::io::sink());
        let _ = line.chromium.wait();
        assert!(std::thread::panicking() || line.complaints.is_empty(), "{:#?}", line.complaints);
    }
}

impl Tab<'_> {
    pub fn call(&self, method: &str, params: Value) -> Value {
        self.browser.call(&self.session, method, params)
    }

    /// Gives null while a page is loading, or if the expression fails.
    pub fn eval(&self, expression: &str) -> Value {
        let expression = format!("document.readyState === 'complete' ? ({expression}) : null");
        self.call(
            "Runtime.evaluate",
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true}),
        )["result"]["value"]
            .clone()
    }

    #[track_caller]
    pub fn until(&self, condition: &str) -> &Self {
        for _ in 0..3000 {
            if self.eval(&format!("Boolean({condition})")) == true {
                return self;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        panic!(
            "gave up waiting until {condition} in:\n{}",
            self.eval("location + '\\n' + document.body.innerText").as_str().unwrap_or_default()
        );
    }

    #[track_caller]
    pub fn sees(&self, words: &str) -> &Self {
        self.until(&format!("document.body.innerText.includes({words:?})"))
    }

    /// Does something that loads another page, and waits for that page.
    #[track_caller]
    pub fn leaving(&self, act: impl FnOnce(&Self) -> &Self) -> &Self {
        self.until("window.isOld = true");
        act(self).until("!window.isOld")
    }

    #[track_caller]
    pub fn open(&self, path: &str) -> &Self {
        self.leaving(|tab| {
            tab.call("Page.navigate", json!({"url": format!("{}{path}", tab.url)}));
            tab
        })
    }

    #[track_caller]
    pub fn click(&self, selector: &str) -> &Self {
        self.until(&format!("document.querySelector({selector:?})"))
            .eval(&format!("document.querySelector({selector:?}).click()"));
        self
    }

    #[track_caller]
    pub fn click_link(&self, words: &str) -> &Self {
        let link = format!("[...document.links].find((link) => link.innerText.includes({words:?}))");
        self.until(&link).leaving(|tab| {
            tab.eval(&format!("{link}.click()"));
            tab
        })
    }

    /// Types over what a field holds.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) -> &Self {
        self.until(&format!(
            "(field => (field.focus(), field.select(), true))(document.querySelector({selector:?}))"
        ))
        .write(text)
    }

    pub fn write(&self, text: &str) -> &Self {
        self.call("Input.insertText", json!({"text": text}));
        self
    }

    /// A letter, `Tab`, `Enter`, `Escape` or `Ctrl+Enter`.
    pub fn press(&self, keys: &str) -> &Self {
        let (key, modifiers) = keys.strip_prefix("Ctrl+").map_or((keys, 0), |key| (key, 2));
        let (code, number, text) = match key {
            "Tab" => (key.into(), 9, ""),
            "Enter" => (key.into(), 13, "\r"),
            "Escape" => (key.into(), 27, ""),
            letter => (format!("Key{}", letter.to_uppercase()), letter.to_uppercase().as_bytes()[0], letter),
        };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "code": code, "windowsVirtualKeyCode": number, "text": text, "modifiers": modifiers});
            self.call("Input.dispatchKeyEvent", event);
        }
        self
    }

    pub fn choose_file(&self, path: &std::path::Path) -> &Self {
        let input =
            self.call("Runtime.evaluate", json!({"expression": "document.querySelector('[type=file]')"}));
        self.call("DOM.setFileInputFiles", json!({"objectId": input["result"]["objectId"], "files": [path]}));
        self
    }

    /// Types a program into the editor, hands it in, and waits for the receipt.
    #[track_caller]
    pub fn hand_in(&self, source: &str) -> &Self {
        self.open(SUM)
            .fill("[name=code]", source)
            .leaving(|tab| tab.click("#terms .primary"))
            .sees("Receipt #")
    }
}
