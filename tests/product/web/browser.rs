//! Headless Chromium, driven over its DevTools pipe with real keys and clicks.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    /// How many keys and clicks there have been.
    pub gestures: usize,
    _profile: tempfile::TempDir,
}

impl Browser {
    pub fn new(width: u32, height: u32) -> Browser {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        // Chromium wants the pipe as its files 3 and 4.
        command.args([
            "-c",
            r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#,
            "sh",
        ]);
        command.args([
            "--headless",
            "--remote-debugging-pipe",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
        ]);
        command.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]);
        // Root cannot start it with its sandbox.
        command.args((profile.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Browser {
            process,
            replies,
            session: Value::Null,
            calls: 0,
            gestures: 0,
            _profile: profile,
        };
        let target =
            browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session = browser.call(
            "Target.attachToTarget",
            json!({"targetId": target, "flatten": true}),
        )["sessionId"]
            .take();
        browser.call(
            "Emulation.setFocusEmulationEnabled",
            json!({"enabled": true}),
        );
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser
    }

    /// Null if the call fails, as it may while a page is loading.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": parameters});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{message}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            bytes
                .pop()
                .expect("chromium must be on the PATH, and able to start");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            if reply["id"] == self.calls {
                return reply["result"].take();
            }
        }
    }

    pub fn eval(&mut self, script: &str) -> Value {
        self.call(
            "Runtime.evaluate",
            json!({"expression": script, "returnByValue": true}),
        )["result"]["value"]
            .clone()
    }

    pub fn text(&mut self) -> String {
        self.eval("document.body.innerText")
            .as_str()
            .unwrap_or_default()
            .into()
    }

    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) {
        for _ in 0..3000 {
            if self.eval(&format!(
                "document.readyState === 'complete' && Boolean({condition})"
            )) == true
            {
                return;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("never true: {condition}\n{}", self.text());
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(&format!(
            "document.body.innerText.includes({})",
            json!(text)
        ));
    }

    /// Does something that leads to another page, and waits for that.
    #[track_caller]
    pub fn leave(&mut self, action: impl FnOnce(&mut Browser)) {
        self.eval(
            "window.isOld = true; addEventListener('pagehide', () => (window.isOld = false))",
        );
        action(self);
        self.wait_until("!window.isOld");
    }

    pub fn open(&mut self, address: &str) {
        self.leave(|browser| drop(browser.call("Page.navigate", json!({"url": address}))));
    }

    /// A line break is Enter.
    pub fn press(&mut self, keys: &str) {
        for key in keys.chars() {
            self.gestures += 1;
            let (name, text, code) = if key == '\n' {
                ("Enter".into(), '\r', 13)
            } else {
                (key.to_string(), key, 0)
            };
            for kind in ["keyDown", "keyUp"] {
                self.call(
                    "Input.dispatchKeyEvent",
                    json!({"type": kind, "key": name, "text": text, "windowsVirtualKeyCode": code}),
                );
            }
        }
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        self.gestures += 1;
        let middle = self.eval(&format!(
            "{{ const found = document.querySelector({}); found.scrollIntoView({{block: 'nearest'}});
                const box = found.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector)
        ));
        assert!(middle.is_array(), "nothing to click at {selector}");
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1}),
            );
        }
    }

    pub fn paste(&mut self, selector: &str, text: &str) {
        self.click(selector);
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn choose_file(&mut self, path: &Path) {
        let mut field = self.call(
            "Runtime.evaluate",
            json!({"expression": "document.querySelector('[type=file]')"}),
        );
        self.call(
            "DOM.setFileInputFiles",
            json!({"files": [path], "objectId": field["result"]["objectId"].take()}),
        );
    }

    pub fn fits_the_width(&mut self) -> bool {
        self.eval("document.documentElement.scrollWidth <= innerWidth") == true
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends when its pipe is closed.
        drop(self.process.stdin.take());
        self.process.wait().unwrap();
    }
}
