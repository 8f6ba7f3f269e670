//! The static pages in a browser, under their own content security policy.

use serde_json::{Value, json};

use super::browser::Browser;
use crate::grading::{bouncing, correct, grade};
use crate::support::*;

fn graded(class: &[(&str, String)]) -> Desk {
    let desk = Desk::new();
    class
        .iter()
        .for_each(|(name, code)| _ = desk.write(&format!("class/{name}"), code));
    grade(&desk, "dardos class --out out");
    desk
}

fn address(desk: &Desk, page: &str) -> String {
    format!("file://{}", desk.path("out").join(page).display())
}

fn names(browser: &mut Browser) -> Value {
    browser.eval("[...document.querySelectorAll('#students tbody a')].filter((a) => a.checkVisibility()).map((a) => a.textContent)")
}

#[test]
#[ignore = "needs chromium"]
fn the_class_page_sorts_filters_and_is_as_it_was_after_going_back() {
    let reworded = edit(&correct(), "Felicitaciones", "Bravo");
    let desk = graded(&[
        ("Zoe.swift", "x".into()),
        ("Ñúñez.c", bouncing()),
        ("Álvaro.c", correct()),
        ("Nuria.c", reworded),
        ("Olga.c", bouncing()),
    ]);
    let browser = &mut Browser::new(1280, 400);
    browser.open(&address(&desk, "index.html"));
    assert_eq!(
        names(browser),
        json!(["Zoe", "Álvaro", "Nuria", "Ñúñez", "Olga"])
    );
    browser.click("thead th button");
    assert_eq!(
        names(browser),
        json!(["Álvaro", "Nuria", "Ñúñez", "Olga", "Zoe"])
    );
    (0..2).for_each(|_| browser.click("thead th.number button"));
    assert_eq!(
        names(browser),
        json!(["Álvaro", "Nuria", "Ñúñez", "Olga", "Zoe"])
    );
    browser.paste("#search", "ALVARO");
    assert_eq!(names(browser), json!(["Álvaro"]));
    browser.click("[data-mistake='1']");
    assert_eq!(
        (
            names(browser),
            browser.eval("mistake.selectedOptions[0].text")
        ),
        (json!(["Nuria"]), json!("Wording differs (1)"))
    );
    browser.click("[data-mistake='0']");
    assert_eq!(names(browser), json!(["Ñúñez", "Olga"]));

    let view = "[scrollY, document.querySelector('[aria-sort]').outerHTML, shown.value]";
    let before = browser.eval(view);
    browser.leave(|browser| browser.click("#students tbody tr:not([hidden]) a"));
    browser.leave(|browser| drop(browser.eval("history.back()")));
    browser.wait_until("scrollY > 0");
    assert_eq!(
        (names(browser), browser.eval(view)),
        (json!(["Ñúñez", "Olga"]), before)
    );
    browser
        .eval("mistake.value = ''; verdict.value = 'undecided'; verdict.dispatchEvent(new Event('change'))");
    assert_eq!(names(browser), json!(["Zoe"]));
}

#[test]
#[ignore = "needs chromium"]
fn on_a_phone_the_failing_turn_is_on_the_first_screen_and_carets_do_not_wrap() {
    let long_line = format!("int main() {{ return {} +; }}", "1 + ".repeat(30) + "1");
    let desk = graded(&[("beto.c", bouncing()), ("caro.c", long_line)]);
    let browser = &mut Browser::new(390, 844);
    browser.open(&address(&desk, "students/beto.html"));
    assert!(
        browser
            .eval("document.querySelector('tr.wrong').getBoundingClientRect().top")
            .as_f64()
            .unwrap()
            < 844.0
    );
    browser.open(&address(&desk, "students/caro.html"));
    assert_eq!(
        browser.eval(
            "{ const log = document.querySelector('.log'); log.scrollWidth > log.clientWidth }"
        ),
        true
    );
    assert!(browser.fits_the_width());
    browser.open(&address(&desk, "index.html"));
    assert!(browser.fits_the_width());
}

#[test]
#[ignore = "needs chromium"]
fn pages_show_markup_as_text_and_follow_the_dark_theme() {
    let markup = "<img src=x onerror=alert(1)>";
    let desk = graded(&[(
        &format!("{markup}.py"),
        format!("print('</pre>{markup}')\ninput()\n"),
    )]);
    let browser = &mut Browser::new(1280, 800);
    for page in [
        format!("students/{}", files(desk.path("out/students"))[0]),
        "index.html".into(),
    ] {
        browser.open(&address(&desk, &page));
        assert_has(&browser.text(), markup);
        assert_eq!(browser.eval("document.images.length"), 0);
        for (scheme, colour) in [("light", "rgb(245, 246, 248)"), ("dark", "rgb(20, 24, 29)")] {
            browser.call(
                "Emulation.setEmulatedMedia",
                json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
            );
            assert_eq!(
                browser.eval("getComputedStyle(document.body).backgroundColor"),
                colour
            );
        }
    }
}
