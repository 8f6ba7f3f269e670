//! Marks, questions, proofs and groups, and what students must not see.

use serde_json::json;

use super::*;

fn price(keys: &str) -> Desk {
    let desk = exercise(PRICE, &format!("[[4], [30], [80]]\n{keys}"));
    desk.write(
        "class/ana.py",
        edit(PRICE, "'Entrada:'", "'Con', edad, 'años pagas'"),
    );
    desk
}

#[test]
fn a_criterion_is_earned_by_its_share_of_behaviours_and_a_fixed_answer_earns_nothing() {
    let desk = price("max_score: 9");
    desk.write("class/beto.py", edit(PRICE, "else 5", "else 8"))
        .write("class/caro.py", "input()\nprint('Son 8 euros')\n");
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class")),
        ["ana pass 9", "beto wrong 6", "caro wrong 0"]
    );
}

#[test]
fn each_edge_is_one_question_and_either_answer_gives_a_mark() {
    let desk = price("");
    desk.write("class/beto.py", edit(PRICE, "< 12", "<= 12"));
    desk.write(
        "class/caro.py",
        edit(&edit(PRICE, "< 12", "< 13"), "< 65", "<= 65"),
    );
    let results = grade(&desk, "tarea.yaml class --out out");
    let [twelve, sixty_five] = items(&results["questions"]) else {
        panic!("{}", results["questions"])
    };
    assert_eq!(
        (&twelve["submissions"], &sixty_five["submissions"]),
        (&json!(["beto", "caro"]), &json!(["caro"]))
    );
    assert_has(twelve["text"].as_str().unwrap(), "at the value 12");
    assert_eq!(
        grade(&desk, "tarea.yaml class --seed 5")["questions"],
        results["questions"]
    );

    let answers = format!(
        "answers: {{{}: accept, {}: reject}}\n",
        twelve["id"], sixty_five["id"]
    );
    let ran = desk
        .write("tarea.yaml", desk.read("tarea.yaml") + &answers)
        .run("grade tarea.yaml class --out out --format json");
    assert_has(&ran.stderr, "Unchanged since the last run: 3 of 3");
    assert_eq!(
        marks(&ran.json()),
        ["ana pass 10", "beto pass 10", "caro wrong 8.33"]
    );
    assert_eq!(proof(&ran.json(), "caro")["typed"], json!(["65"]));
}

#[test]
fn an_edge_that_is_an_example_is_no_question() {
    let desk = exercise(PRICE, "[[4], [12], [80]]");
    assert_eq!(verdicts(&desk, [&edit(PRICE, "< 12", "<= 12")]), ["wrong"]);
}

#[test]
fn nothing_outside_the_examples_is_typed_unless_a_range_says_so() {
    let fussy = edit(PRICE, "print(", "assert 4 <= edad <= 80\nprint(");
    assert_eq!(verdicts(&price(""), [&fussy]), ["pass"]);
    assert_eq!(
        verdicts(&price("ranges: {edad: [0, 110]}"), [&fussy]),
        ["crash"]
    );
}

#[test]
fn a_proof_is_the_shortest_input() {
    let sum = "s = 0\nwhile (n := int(input('N: '))) != 0:\n    s += n\nprint('Suma', s)\n";
    let desk = exercise(sum, "[[3, 5, 9, 14, 0], [8, -2, 15, 6, 7, 0]]");
    desk.write("class/ana.py", edit(sum, "s += n", "s = n"))
        .write("class/beto.py", edit(sum, "s += n", "s += abs(n)"));
    let results = grade(&desk, "tarea.yaml class");
    assert_eq!(items(&proof(&results, "ana")["typed"]).len(), 3);
    let typed = strings(&proof(&results, "beto")["typed"]);
    assert!(typed.len() == 2 && typed[0].starts_with('-'), "{typed:?}");
}

#[test]
fn a_class_that_agrees_against_the_solution_is_told_first_and_takes_one_comment() {
    let desk = price("");
    desk.write("solucion.py", edit(PRICE, "else 5", "else 4"));
    desk.write("class/beto.py", PRICE)
        .write("class/caro.py", edit(PRICE, "euros", "€"));
    desk.write("class/dani.py", edit(PRICE, "3 if", "2 if"));
    let results = grade(&desk, "tarea.yaml class --out out");
    let [group] = items(&results["groups"]) else {
        panic!("{}", results["groups"])
    };
    assert_eq!(
        (&group["submissions"], &group["against_solution"]),
        (&json!(["ana", "beto", "caro"]), &json!(true))
    );
    let page = desk.read("out/index.html");
    assert!(
        page.find("Is your solution right?").unwrap() < page.find("class=\"figures\"").unwrap()
    );
    assert_has(&page, "Programs that fail alike");
    assert_has(&desk.run("report out").stdout, "Is your solution right?");

    desk.write(
        "tarea.yaml",
        desk.read("tarea.yaml") + &format!("comments: {{{}: Mira la tarifa.}}\n", group["id"]),
    );
    desk.run("grade tarea.yaml class --out out").exits(0);
    let has_it = ["ana", "caro", "dani"].map(|id| {
        desk.read(&format!("out/students/{id}.html"))
            .contains("Mira la tarifa.")
    });
    assert_eq!(has_it, [true, true, false]);
}

#[test]
fn wording_counts_only_when_it_has_a_weight() {
    let desk = price("criteria: {entrada-euros: 3, wording: 1}");
    desk.write("class/beto.py", PRICE);
    let results = grade(&desk, "tarea.yaml class");
    assert_eq!(marks(&results), ["ana pass 8.75", "beto pass 10"]);
    assert_eq!(
        student(&results, "ana")["wording"][0]["expected"],
        "Entrada: 3 euros"
    );
}

#[test]
fn a_hidden_fixture_accuses_and_is_not_shown() {
    let desk = price("hidden_fixtures: [ocultas.yaml]");
    desk.write("ocultas.yaml", "input: [31337]\n").write(
        "class/beto.py",
        edit(PRICE, "else 5", "else 5 + edad // 200"),
    );
    let results = grade(&desk, "tarea.yaml class --out out");
    assert_eq!(
        (
            &student(&results, "beto")["verdict"],
            &proof(&results, "beto")["hidden"]
        ),
        (&json!("wrong"), &json!(true))
    );
    assert_has(&desk.read("out/index.html"), "31337");
    let exports = ["vpl", "handout"].map(|format| {
        desk.run(&format!("export tarea.yaml --format {format}"))
            .exits(0)
            .stdout
    });
    for shown in [
        desk.read("out/students/beto.html"),
        desk.read("out/junit.xml"),
        desk.run("audit tarea.yaml").stdout,
    ]
    .iter()
    .chain(&exports)
    {
        assert!(!shown.contains("31337"), "{shown}");
    }
}

#[test]
fn no_program_reads_the_solution() {
    let desk = exercise(&format!("# a-secret-remark\n{PRICE}"), "[[4], [30], [80]]");
    let prying = format!(
        "import glob\ninput()\nfor path in [{:?}] + glob.glob('/tmp/arbitro-*/*.py') + glob.glob('*.py'):\n    \
         try: print(open(path).readline())\n    except OSError: print('shut')\n",
        desk.path("solucion.py")
    );
    desk.write("class/ana.py", &prying)
        .write("juego.py", &prying);
    // The second is the assignment's own folder, handed in whole as VPL does.
    for (submission, out) in [("class", "class/.out"), (". --single", ".out")] {
        let printed = desk
            .run(&format!("grade tarea.yaml {submission} --out {out}"))
            .exits(0)
            .stdout;
        assert_has(&printed, "shut");
        let written = files(desk.path(out))
            .into_iter()
            .map(|file| desk.read(&format!("{out}/{file}")));
        assert!(
            written
                .chain([printed])
                .all(|text| !text.contains("a-secret-remark"))
        );
    }
}

#[test]
fn a_regrade_recalls_the_solution_until_it_changes() {
    let desk = price("");
    grade(&desk, "tarea.yaml class --out out");
    let memory = desk.read("out/.saved/.solution");
    desk.write(
        "out/.saved/.solution",
        memory.replace("Entrada: 8", "Entrada: 7"),
    )
    .write("class/beto.py", edit(PRICE, "8 if", "7 if"));
    assert_eq!(
        student(&grade(&desk, "tarea.yaml class --out out"), "beto")["verdict"],
        "pass"
    );
    desk.write("solucion.py", format!("{PRICE}\n"));
    assert_eq!(
        marks(&grade(&desk, "tarea.yaml class --out out")),
        ["ana pass 10", "beto wrong 6.67"]
    );
}

#[test]
fn shards_merge_to_the_marks_of_one_run() {
    let desk = price("");
    desk.write("class/beto.py", edit(PRICE, "else 5", "else 8"))
        .write("class/caro.py", edit(PRICE, "< 12", "<= 12"));
    for part in [1, 2] {
        grade(
            &desk,
            &format!("tarea.yaml class --shard {part}/2 --out part-{part}"),
        );
    }
    assert_eq!(
        desk.run("merge part-1 part-2 --format json")
            .exits(0)
            .json(),
        grade(&desk, "tarea.yaml class")
    );
}
