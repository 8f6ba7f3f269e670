//! The sheet for the LMS over many runs.

use super::*;

const ANA: &str = "class/Ana_11_assignsubmission_file/juego.c";
const BETO: &str = "class/Beto_12_assignsubmission_file/juego.c";

fn sheet([ana, beto]: [&str; 2]) -> String {
    format!(
        "Identifier,Full name,Grade,Maximum grade\nParticipant 11,Ana,{ana},10\nParticipant 12,Beto,{beto},10\n"
    )
}

/// Both students have an 8 in `out/worksheet.csv`.
fn graded() -> Desk {
    let desk = Desk::new();
    desk.write(ANA, bouncing())
        .write(BETO, bouncing())
        .write("hoja.csv", sheet(["", ""]));
    grade(&desk, "dardos class --out out --worksheet hoja.csv");
    desk
}

#[test]
fn the_sheet_follows_a_regrade_without_being_asked() {
    let desk = graded();
    assert_has(&desk.read("out/worksheet.txt"), "tick the box");
    std::fs::remove_file(desk.path("hoja.csv")).unwrap();
    desk.write(ANA, correct()).write(BETO, "");
    std::fs::rename(desk.path(BETO), desk.path(&BETO.replace(".c", ".pdf"))).unwrap();
    assert_has(
        &desk.run("grade dardos class --out out").exits(0).stderr,
        "The earlier mark, 8.00, is taken out",
    );
    assert_eq!(desk.read("out/worksheet.csv"), sheet(["10.00", ""]));
    assert!(!desk.path("out/edited").exists());
}

#[test]
fn in_a_new_download_only_our_own_marks_are_replaced() {
    let desk = graded();
    desk.write(ANA, correct())
        .write(BETO, correct())
        .write("nueva.csv", sheet(["8.00", "6.00"]));
    assert_has(
        &desk
            .run("grade dardos class --out out --worksheet nueva.csv")
            .exits(0)
            .stderr,
        "\"6.00\" is kept",
    );
    assert_eq!(desk.read("out/worksheet.csv"), sheet(["10.00", "6.00"]));
    desk.run("report out --replace-marks").exits(0);
    assert_eq!(desk.read("out/worksheet.csv"), sheet(["10.00", "10.00"]));
}

#[test]
fn a_mark_typed_into_our_sheet_outlasts_every_regrade() {
    let desk = graded();
    desk.write("out/worksheet.csv", sheet(["8", "9.5"]))
        .write(ANA, correct())
        .write("nueva.csv", sheet(["", "8.00"]));
    for flags in ["", "--worksheet hoja.csv", "--worksheet nueva.csv", ""] {
        assert_has(
            &desk
                .run(&format!("grade dardos class --out out {flags}"))
                .exits(0)
                .stderr,
            "\"9.5\" is kept",
        );
        assert_eq!(desk.read("out/worksheet.csv"), sheet(["10.00", "9.5"]));
    }
    assert_eq!(desk.read("out/edited/worksheet.csv"), sheet(["8", "9.5"]));
    desk.run("report out --worksheet out/worksheet.csv")
        .exits(2);
}
