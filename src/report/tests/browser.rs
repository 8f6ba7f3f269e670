//! The pages in a real browser, under their own content security policy.

use std::fs;
use std::process::Command;

use arbitro_base::Lang;
use serde_json::{Value, json};

use super::class_page;
use crate::report::html::source_hash;
use crate::report::{sample, student_page};
use crate::results::Submission;

/// Opens `page` with `probe.js` added to it, and returns what the script found.
fn probe(page: &str) -> Value {
    let script = include_str!("probe.js").replace('\r', "");
    let allowed = page.replacen("script-src ", &format!("script-src {} ", source_hash(&script)), 1);
    let dir = tempfile::TempDir::new().unwrap();
    let file = dir.path().join("page.html");
    fs::write(&file, allowed.replace("</body>", &format!("<script>{script}</script></body>"))).unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    chromium.args(["--disable-sync", "--no-first-run", "--disable-quic", "--dump-dom"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&file.metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", dir.path().join("profile").display())).arg(&file);
    let output = chromium.output().expect("chromium must be on PATH");
    let dom = String::from_utf8_lossy(&output.stdout);
    let found = dom.split_once("<body>").and_then(|(_, body)| body.split_once("</body>"));
    let (found, _) = found.unwrap_or_else(|| panic!("no page: {}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(found).unwrap_or_else(|_| panic!("the probe did not finish: {found}"))
}

#[test]
#[ignore = "needs chromium"]
fn the_class_page_sorts_and_filters() {
    let named = |name: &str, submission| Submission { name: name.into(), ..submission };
    let results = sample::results(vec![
        named("Zeta", sample::in_review("1")),
        named("Beta", sample::wrong("2")),
        named("Álfa", sample::passing("3")),
        named("Gamma", sample::reworded("4")),
    ]);
    let expected = json!({
        "initial": ["Zeta", "Álfa", "Beta", "Gamma"],
        "byMark": ["Zeta", "Beta", "Gamma", "Álfa"],
        "byMarkDescending": ["Álfa", "Gamma", "Beta", "Zeta"],
        "byName": ["Álfa", "Beta", "Gamma", "Zeta"],
        "searchingAlfa": ["Álfa"],
        "searchingRebota": ["Beta"],
        "passing": ["Álfa", "Gamma"],
        "count": "2",
    });
    assert_eq!(probe(&class_page(&results, Lang::Es))["table"], expected);
}

#[test]
#[ignore = "needs chromium"]
fn both_pages_are_styled_and_show_markup_as_text() {
    let results = sample::results(vec![sample::hostile()]);
    for page in
        [class_page(&results, Lang::En), student_page(&results, &sample::students(&results)[0], Lang::En)]
    {
        assert_eq!(probe(&page)["page"], json!({"images": 0, "showsMarkup": true, "isStyled": true}));
    }
}
