//! Whole runs: from a Moodle zip, killed and resumed, regraded, and in shards.

use std::io::{Cursor, Write};
use std::process::Stdio;
use std::time::Duration;

use arbitro_base::Rng;

use super::*;

#[test]
fn a_moodle_zip_becomes_a_filled_worksheet() {
    let inner = zipped(&[
        ("tarea/juego.c", bouncing().as_bytes()),
        ("__MACOSX/tarea/._juego.c", b"\0"),
    ]);
    let download = zipped(&[
        (
            "Ana Núñez_4821_assignsubmission_file/juego.c",
            correct().as_bytes(),
        ),
        ("Beto Paz_4822_assignsubmission_file_/tarea.zip", &inner),
        (
            "Caro Gil_4823_assignsubmission_file_roto.zip",
            b"PK\x03\x04 cut short",
        ),
    ]);
    let sheet = "Identificador,Nombre completo,Calificación,Calificación máxima,Última modificación (calificación)\n\
        Participante 4822,\"Paz, Beto\",,\"10,00\",-\n\
        Participante4821,Ana Núñez,,\"10,00\",-\n\
        Participante 4823,Caro Gil,,\"10,00\",-\n\
        Participante 4824,Dani Sur,,\"10,00\",-\n";
    let desk = Desk::new();
    desk.write("entregas.zip", download)
        .write("hoja.csv", sheet);
    let ran = desk
        .run("grade dardos entregas.zip --out notas --worksheet hoja.csv --format json")
        .exits(0);
    assert_eq!(
        marks(&ran.json()),
        ["4821 pass 10", "4822 wrong 8", "4823 review -"]
    );
    assert_eq!(student(&ran.json(), "4821")["name"], "Ana Núñez");
    let filled = edit(
        &edit(sheet, "Beto\",,", "Beto\",\"8,00\","),
        "Núñez,,",
        "Núñez,\"10,00\",",
    );
    assert_eq!(desk.read("notas/worksheet.csv"), filled);
    assert_eq!(desk.read("hoja.csv"), sheet);
    assert_has(&ran.stderr, "4824");
    assert!(!desk.read("notas/students/4822.html").contains("Núñez"));
}

#[test]
fn a_download_that_was_cut_short_is_refused() {
    let inner = zipped(&[("juego.c", correct().as_bytes())]);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in [
        "Ana_4821_assignsubmission_file/a.zip",
        "Beto_4822_assignsubmission_file/b.zip",
    ] {
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, stored).unwrap();
        zip.write_all(&inner).unwrap();
    }
    let (whole, desk) = (zip.finish().unwrap().into_inner(), Desk::new());
    for length in [inner.len() + 100, whole.len() - 30] {
        desk.write("descargas/curso.zip", &whole[..length]);
        for path in ["descargas/curso.zip", "descargas"] {
            assert_has(
                &desk.run(&format!("grade dardos {path}")).exits(2).stderr,
                "download it again",
            );
        }
    }
}

#[test]
fn repeating_one_slurm_task_repeats_its_own_shard() {
    let desk = small_class();
    desk.write("course/class/ana.c", correct())
        .write("course/class/beto.c", bouncing());
    desk.run("init dardos course").exits(0);
    let task = |id: &str, least: &str, count: &str| {
        let mut bash = std::process::Command::new("bash");
        bash.args(["slurm.sh", "class"])
            .current_dir(desk.path("course"))
            .env("ARBITRO", binary());
        Ran::of(bash.envs([
            ("SLURM_ARRAY_TASK_ID", id),
            ("SLURM_ARRAY_TASK_MIN", least),
            ("SLURM_ARRAY_TASK_COUNT", count),
        ]))
    };
    task("2", "2", "1").exits(2);
    for (id, least, count) in [
        ("1", "1", "2"),
        ("2", "1", "2"),
        ("2", "2", "1"),
        ("1", "1", "1"),
    ] {
        task(id, least, count).exits(0);
    }
    task("3", "1", "3").exits(2);
    // As the script of an earlier release would ask.
    desk.run("grade course/tarea.yaml course/class --shard 1/1 --out course/partes/1")
        .exits(2);
    let merged = desk
        .run("merge course/partes/1 course/partes/2 --format json")
        .exits(0)
        .json();
    assert_eq!(marks(&merged), ["ana pass 10", "beto wrong 8"]);
}

#[test]
fn a_run_killed_at_any_moment_resumes_to_the_same_results() {
    let desk = small_class();
    desk.write("class/caro.c", correct().replace("Gana", "Vence"))
        .write("class/dani.c", "int main(");
    let whole = grade(&desk, "dardos class");
    let mut rng = Rng::new(501, 0);
    let mut interrupted = 0;
    for round in 0..5 {
        let mut command =
            desk.command(&["grade", "dardos", "class", "--out", "out", "--jobs", "1"]);
        // A killed run cannot clear its scratch folders, so they go where the test clears them.
        command
            .env("TMPDIR", desk.path(""))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        // Each round gets one student further, whatever the machine's speed.
        let saved = || std::fs::read_dir(desk.path("out/dialogues")).map_or(0, Iterator::count);
        while saved() < round && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_millis(rng.word() % 40));
        child.kill().unwrap();
        interrupted += usize::from(child.wait().unwrap().code().is_none());
    }
    assert!(interrupted > 0);
    assert_eq!(grade(&desk, "dardos class --out out"), whole);
    desk.run("check out/dialogues/ana").exits(0);
}

#[test]
fn a_regrade_runs_only_what_changed() {
    let desk = small_class();
    let regrade = |flags| {
        desk.run(&format!(
            "grade dardos class --out out --format json {flags}"
        ))
        .exits(0)
    };
    let first = regrade("");
    let again = regrade("");
    assert_has(&again.stderr, "Unchanged since the last run: 2 of 2");
    assert_eq!(again.json(), first.json());

    desk.write("class/beto.c", correct())
        .write("class/late.c", bouncing());
    let changed = regrade("");
    assert_has(&changed.stderr, "Unchanged since the last run: 1 of 3");
    assert_eq!(
        marks(&changed.json()),
        ["ana pass 10", "beto pass 10", "late wrong 8"]
    );

    std::fs::remove_file(desk.path("class/late.c")).unwrap();
    for flags in ["--seed 9 --prune", "--seed 9 --rule finish=round"] {
        let ran = regrade(flags);
        assert!(!ran.stderr.contains("Unchanged"), "{flags}");
        assert_eq!(marks(&ran.json()), ["ana pass 10", "beto pass 10"]);
    }
}

#[test]
fn a_folder_that_is_not_ours_is_left_alone() {
    let desk = small_class();
    desk.write("thesis/index.html", "mine");
    assert_has(
        &desk.run("grade dardos class --out thesis").exits(2).stderr,
        "thesis",
    );
    assert_eq!(files(desk.path("thesis")), ["index.html"]);
    assert_eq!(desk.read("thesis/index.html"), "mine");
}

#[test]
fn shards_merge_to_one_run_and_only_a_whole_set_does() {
    let desk = small_class();
    desk.write("class/caro.pdf", "%PDF-1.4");
    let whole = grade(&desk, "dardos class");
    grade(&desk, "dardos class --shard 1/2 --out one");
    grade(&desk, "dardos class --shard 2/2 --out two");
    assert_eq!(
        desk.run("merge two one --out all --format json")
            .exits(0)
            .json(),
        whole
    );
    assert!(desk.path("all/students/beto.html").exists());

    grade(&desk, "dardos class --shard 2/2 --seed 9 --out reseeded");
    grade(&desk, "dardos class --shard 3/3 --out third");
    desk.write("class/dani.pdf", "%PDF-1.4");
    grade(&desk, "dardos class --shard 2/2 --out grown");
    for shards in [
        "one",
        "one one",
        "one two two",
        "one reseeded",
        "one two third",
        "one grown",
    ] {
        assert_eq!(
            desk.run(&format!("merge {shards} --format json"))
                .exits(2)
                .stdout,
            "",
            "{shards}"
        );
    }
    for shard in ["0/2", "3/2", "1"] {
        desk.run(&format!("grade dardos class --shard {shard}"))
            .exits(2);
    }
}

#[test]
fn what_the_first_release_stored_still_opens() {
    let (desk, folder) = (Desk::new(), repo("tests/data/format-1"));
    let stored: Value = serde_json::from_str(&read(format!("{folder}/results.json"))).unwrap();
    let opened = desk
        .run_with(
            "report --format json --out out",
            &[&format!("{folder}/results.json")],
        )
        .exits(0)
        .json();
    for (key, value) in stored["submissions"][0].as_object().unwrap() {
        assert_eq!(&opened["submissions"][0][key], value, "{key}");
    }
    assert_has(
        &desk.read("out/students/fault-vowels-allowed.html"),
        "It goes wrong here",
    );
    for (cast, code) in [("right.cast", 0), ("wrong.cast", 1)] {
        desk.run_with("check", &[&format!("{folder}/{cast}")])
            .exits(code);
    }
}
