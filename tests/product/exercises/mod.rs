//! A teacher's own exercise, from its solution to marks.

mod commands;
mod gallery;
mod marks;
mod reading;
mod set_ups;

use serde_json::Value;

use crate::grading::{grade, marks, student};
use crate::support::*;

const PRICE: &str = "edad = int(input('Edad: '))\n\
    print('Entrada:', 3 if edad < 12 else 8 if edad < 65 else 5, 'euros')\n";

/// A desk with `tarea.yaml` and its solution. `keys` are the examples and whatever else the file holds.
fn exercise(solution: &str, keys: &str) -> Desk {
    let desk = Desk::new();
    desk.write("solucion.py", solution).write(
        "tarea.yaml",
        format!("solution: solucion.py\nexamples: {keys}\n"),
    );
    desk
}

/// The verdict of each of some Python programs.
fn verdicts<const N: usize>(desk: &Desk, programs: [&str; N]) -> [String; N] {
    for (program, number) in programs.iter().zip(0..) {
        desk.write(&format!("class/p{number}.py"), program);
    }
    let results = grade(desk, "tarea.yaml class");
    std::array::from_fn(|number| {
        student(&results, &format!("p{number}"))["verdict"]
            .as_str()
            .unwrap()
            .into()
    })
}

fn proof<'a>(results: &'a Value, id: &str) -> &'a Value {
    &student(results, id)["mistakes"][0]["proof"]
}
