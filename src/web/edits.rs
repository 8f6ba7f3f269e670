//! What each form of the desk does to the decisions. Nothing here reads or writes a file.

use arbitro_base::{Text, text};

use super::http::Fields;
use crate::assignment::{Decimal, Rulings, Student};
use crate::grade::Marker;
use crate::results::{Answer, Submission};

fn field<'a>(form: &'a Fields, name: &str) -> &'a str {
    form.get(name).map_or("", |value| value.trim())
}

fn number(written: &str) -> Result<Option<Decimal>, Text> {
    let unreadable = || {
        text!(
            "`{written}` no es un número. Vuelve atrás y escribe uno como 7 o 7,5.",
            "`{written}` is not a number. Go back, and write one such as 7 or 7.5."
        )
    };
    (!written.is_empty())
        .then(|| Decimal::parse(written).ok_or_else(unreadable))
        .transpose()
}

/// The desk's decision on a student's present files, begun anew if it was about others.
fn ruling<'a>(
    decisions: &'a mut Rulings,
    student: &Submission,
    form: &Fields,
) -> Result<&'a mut Student, Text> {
    if field(form, "files") != student.files {
        return Err(text!(
            "La entrega ha cambiado mientras la mirabas, y no se ha guardado nada. Vuelve atrás y recarga la página.",
            "The submission changed while you were looking at it, and nothing was saved. Go back, and reload the page."
        ));
    }
    let ruling = decisions.students.entry(student.id.clone()).or_default();
    if !student
        .files
        .starts_with(ruling.files.as_deref().unwrap_or_default())
    {
        *ruling = Student::default();
    }
    ruling.files = Some(student.files.clone());
    Ok(ruling)
}

/// An answer to a question, for the class or for one `student`.
pub fn answer(
    decisions: &mut Rulings,
    question: &str,
    student: Option<&Submission>,
    form: &Fields,
) -> Result<Answer, Text> {
    let answer = match field(form, "answer") {
        "accept" => Answer::Accept,
        "reject" => Answer::Reject,
        _ => {
            return Err(text!(
                "La respuesta es `accept` o `reject`.",
                "The answer is `accept` or `reject`."
            ));
        }
    };
    let answers = match student {
        Some(student) => &mut ruling(decisions, student, form)?.answers,
        None => &mut decisions.answers,
    };
    answers.insert(question.into(), answer);
    Ok(answer)
}

/// A student's mark, points and comment, and the comments on their mistakes.
pub fn student(
    decisions: &mut Rulings,
    marker: &Marker<'_>,
    student: &Submission,
    form: &Fields,
) -> Result<(), Text> {
    let (scheme, own) = (&marker.scheme, ruling(decisions, student, form)?);
    own.score = number(field(form, "score"))?;
    if own.score.is_some_and(|score| score.0 > scheme.max_score) {
        return Err(text!(
            "La nota máxima es {}. Vuelve atrás y bájala.",
            "The highest mark is {}. Go back, and lower it.",
            scheme.max_score
        ));
    }
    own.criteria.clear();
    for id in scheme.criteria.iter().map(|criterion| &criterion.id) {
        if let Some(points) = number(field(form, &format!("points:{id}")))? {
            scheme.check_points(id, points.0)?;
            own.criteria.insert(id.clone(), points);
        }
    }
    if scheme.late_penalty.is_some() && form.contains_key("late") != student.late {
        own.late = Some(!student.late);
    }
    // An empty comment is kept only to silence one in the assignment file.
    let is_written = scheme
        .rulings
        .students
        .get(&student.id)
        .is_some_and(|written| written.comment.is_some());
    own.comment = Some(field(form, "comment").replace("\r\n", "\n"))
        .filter(|comment| is_written || !comment.is_empty());
    for id in student.mistakes.iter().map(|mistake| mistake.id()) {
        let one_line = |comment: &str| comment.replace('\n', "").trim().to_owned();
        let comment = form
            .get(&format!("mistake:{id}"))
            .map(|comment| one_line(comment));
        if let Some(comment) = comment
            .filter(|comment| *comment != one_line(marker.comment_on(&id).unwrap_or_default()))
        {
            decisions.comments.insert(id, comment);
        }
    }
    Ok(())
}
