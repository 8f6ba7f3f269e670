//! The teacher's desk: the questions and then the students that wait for a person, one page each.
//!
//! The output folder is the only state. It is locked just while a decision is saved and the reports
//! are drawn, so a regrade can go on beside the desk, and killing the server loses nothing.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use arbitro_base::{Lang, Text, text};
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::{Method, Request, StatusCode};

use super::edits;
use super::http::{self, Fields, HTML, JSON, Reply, Site, TEXT, redirect, reply};
use super::player::Player;
use crate::assignment::Rulings;
use crate::file_name::page_path;
use crate::grade::{Marker, Scheme};
use crate::problem::Problem;
use crate::report::COPIES_PAGE;
use crate::report::desk::{self as pages, Case, Chrome, Decided, link};
use crate::results::{Answer, Question, Results, Submission};
use crate::run::{Fallback, Languages, Runner};
use crate::store::{
    self, CLASS_PAGE, FEEDBACK, Folder, GRADES, SHEET, SHEET_NOTES, SheetOrder, Stamp, Store,
};

const LARGEST_FORM: usize = 256 * 1024;
const REPORTS: [&str; 5] = [SHEET, FEEDBACK, GRADES, CLASS_PAGE, COPIES_PAGE];

pub struct Desk {
    dir: PathBuf,
    token: String,
    lang: Lang,
    languages: Languages,
    /// Where nothing can be run, the desk does all but play.
    runner: Result<Runner, Text>,
    state: Mutex<State>,
    player: Mutex<Player>,
}

struct State {
    results: Results,
    stamp: Stamp,
    order: SheetOrder,
    /// The decisions of this sitting, the latest last.
    done: Vec<Done>,
    warnings: Vec<Text>,
}

struct Done {
    before: Rulings,
    after: Rulings,
    description: Text,
    /// Where it was made.
    page: String,
}

fn unreadable(error: std::io::Error) -> Problem {
    text!(
        "no se pueden releer los resultados: {error}",
        "the results cannot be read back: {error}"
    )
    .into()
}

fn scheme(dir: &Path) -> Result<Scheme, Text> {
    Folder(dir).scheme().ok_or_else(|| {
        text!(
            "`{}` no es una carpeta de resultados de esta versión. Repite `arbitro grade` con esa carpeta en --out.",
            "`{}` is not an output folder of this version. Run `arbitro grade` again with that folder as --out.",
            dir.display()
        )
    })
}

impl Desk {
    /// Also brings the reports up to date, in case an earlier desk was killed while drawing them.
    pub fn open(
        dir: &Path,
        token: String,
        order: SheetOrder,
        fallback: Fallback,
        lang: Lang,
    ) -> Result<Desk, Problem> {
        let (results, scheme) = (store::load(dir)?, scheme(dir)?);
        if results.shard.is_some() {
            return Err(text!(
                "`{}` es solo una parte de la clase. Únelas con `arbitro merge`, y abre la carpeta que resulte.",
                "`{}` is only a shard of the class. Join them with `arbitro merge`, and open the folder that it writes.",
                dir.display()
            )
            .into());
        }
        let languages = || Languages::with_overrides(&scheme.languages);
        let desk = Desk {
            dir: dir.into(),
            token,
            lang,
            languages: languages()?,
            runner: Runner::new(languages()?, scheme.limits.clone(), fallback),
            state: Mutex::new(State {
                results,
                stamp: Stamp::default(),
                order,
                done: Vec::new(),
                warnings: Vec::new(),
            }),
            player: Mutex::default(),
        };
        drop(desk.state()?);
        Ok(desk)
    }

    fn folder(&self) -> Folder<'_> {
        Folder(&self.dir)
    }

    /// The state, after following any regrade or edit of the decisions.
    fn state(&self) -> Result<MutexGuard<'_, State>, Problem> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if state.stamp != self.folder().stamp() {
            self.save(&mut state, |_, _| Ok(None))?;
        }
        Ok(state)
    }

    /// Saves the decisions that `change` gives, if any, and then draws every report again.
    fn save(
        &self,
        state: &mut State,
        change: impl FnOnce(&Marker<'_>, &Results) -> Result<Option<Rulings>, Problem>,
    ) -> Result<(), Problem> {
        let store = Store::open(&self.dir)?;
        let earlier = store
            .earlier()
            .cloned()
            .map_or_else(|| store::load(&self.dir), Ok)?;
        let mut marker = Marker::new(scheme(&self.dir)?, Some(&store))?;
        change(&marker, &earlier)?
            .map(|decisions| marker.decide(decisions))
            .transpose()?;
        state.results = marker.remark(&earlier)?;
        state.warnings = store
            .publish(&state.results, true, &state.order, self.lang)?
            .notices;
        // From now on the folder's own sheet is filled, which a regrade may have replaced with a newer one.
        (state.stamp, state.order.given) = (self.folder().stamp(), None);
        Ok(())
    }

    /// Saves one decision so that it can be undone. `edit` returns its description.
    fn decide(
        &self,
        page: String,
        edit: impl FnOnce(&mut Rulings, &Marker<'_>, &Results) -> Result<Text, Problem>,
    ) -> Result<MutexGuard<'_, State>, Problem> {
        let (mut state, mut done) = (self.state()?, None);
        self.save(&mut state, |marker, results| {
            let mut after = marker.decisions.clone();
            let description = edit(&mut after, marker, results)?;
            done = Some(Done {
                before: marker.decisions.clone(),
                after: after.clone(),
                description,
                page,
            });
            Ok(Some(after))
        })?;
        state
            .done
            .extend(done.filter(|done| done.before != done.after));
        Ok(state)
    }

    fn route(
        &self,
        method: &Method,
        page: &str,
        id: &str,
        form: &Fields,
    ) -> Result<Reply, Problem> {
        let html = |page| reply(StatusCode::OK, HTML, page);
        Ok(match (method, page) {
            (&Method::GET, "") => redirect(&next_question(&self.state()?.results, 0)?),
            (&Method::GET, "class") => html(self.class_page()?),
            (&Method::GET, "question") => {
                self.question_page(id)?.map_or_else(|| redirect("./"), html)
            }
            (&Method::GET, "student") => html(self.student_page(id)?),
            (&Method::POST, "answer") => redirect(&self.answer_question(id, form)?),
            (&Method::POST, "student") => redirect(&self.mark_student(id, form)?),
            (&Method::POST, "undo") => redirect(&self.undo()?),
            (&Method::POST, "play") => self.play(id, form)?,
            (&Method::GET, _) if let Some(name) = page.strip_prefix("files/") => {
                self.report(name)?
            }
            _ => not_found(),
        })
    }

    fn chrome<'a>(&self, state: &'a State, questions: &[Question]) -> Chrome<'a> {
        let last = state.done.last().map(|done| &done.description);
        Chrome {
            lang: self.lang,
            results: &state.results,
            questions: questions.len(),
            last,
            warnings: &state.warnings,
        }
    }

    fn class_page(&self) -> Result<String, Problem> {
        let state = self.state()?;
        let questions = state.results.questions().map_err(unreadable)?;
        let files: Vec<&str> = REPORTS
            .into_iter()
            .filter(|name| self.dir.join(name).exists())
            .collect();
        let advice = fs::read_to_string(self.dir.join(SHEET_NOTES)).unwrap_or_default();
        pages::class_page(
            &self.chrome(&state, &questions),
            &questions,
            &files,
            &advice,
        )
        .map_err(unreadable)
    }

    /// None once the question has been answered.
    fn question_page(&self, id: &str) -> Result<Option<String>, Problem> {
        let state = self.state()?;
        let questions = state.results.questions().map_err(unreadable)?;
        let Some(position) = questions
            .iter()
            .position(|question| question.doubt.id == id)
        else {
            return Ok(None);
        };
        let first = student(&state.results, &questions[position].submissions[0].0)?;
        let asked = first
            .programs()
            .iter()
            .find(|program| program.doubts.iter().any(|doubt| doubt.id == id));
        let sources = self.folder().sources(&first.id, &self.languages);
        let example = sources.iter().find(|listing| {
            asked.is_some_and(|program| program.entry.as_ref() == Some(&listing.path))
        });
        let skip = next_question(&state.results, position + 1)?;
        Ok(Some(pages::question_page(
            &self.chrome(&state, &questions),
            &questions[position],
            example,
            &skip,
        )))
    }

    fn student_page(&self, id: &str) -> Result<String, Problem> {
        let state = self.state()?;
        let (results, student) = (&state.results, student(&state.results, id)?);
        let marker = Marker::looking_at(scheme(&self.dir)?, self.folder())?;
        let own = marker.ruling(&student).unwrap_or_default();
        let shared = student
            .mistakes
            .iter()
            .filter_map(|mistake| Some((mistake.id(), marker.comment_on(&mistake.id())?.into())));
        let decided = Decided {
            score: own.score.map(|score| score.0),
            points: own
                .criteria
                .into_iter()
                .map(|(id, points)| (id, points.0))
                .collect(),
            comment: own.comment.unwrap_or_default(),
            shared_comments: shared.collect(),
        };
        let groups = results.groups().map_err(unreadable)?;
        let case = Case {
            student: &student,
            judged: &self
                .folder()
                .judged(&student)
                .unwrap_or_else(|| student.clone()),
            sources: &self.folder().sources(id, &self.languages),
            decided,
            has_late_penalty: marker.scheme.late_penalty.is_some(),
            sharers: groups
                .into_iter()
                .map(|group| (group.id, group.submissions.len()))
                .collect(),
            skip: &next_student(results, Some(id)),
        };
        Ok(pages::student_page(
            &self.chrome(&state, &results.questions().map_err(unreadable)?),
            &case,
        ))
    }

    /// This and the next two return the page to go to.
    fn answer_question(&self, id: &str, form: &Fields) -> Result<String, Problem> {
        let (whose, mut position) = (form.get("student"), 0);
        let page = whose.map_or_else(|| link("question", id), |whose| link("student", whose));
        let state = self.decide(page.clone(), |decisions, _, results| {
            let questions = results.questions().map_err(unreadable)?;
            position = questions
                .iter()
                .position(|question| question.doubt.id == id)
                .unwrap_or(0);
            let student = whose.map(|whose| student(results, whose)).transpose()?;
            let doubts = questions
                .iter()
                .map(|question| &question.doubt)
                .chain(student.iter().flat_map(|student| &student.doubts));
            let subject = doubts
                .into_iter()
                .find(|doubt| doubt.id == id)
                .map_or_else(|| Text::build(|_| id.into()), |doubt| doubt.subject.clone());
            let answer = match edits::answer(decisions, id, student.as_ref(), form)? {
                Answer::Accept => text!("se acepta", "accepted"),
                Answer::Reject => text!("se rechaza", "rejected"),
            };
            let name = student
                .map(|student| format!("{}, ", student.name))
                .unwrap_or_default();
            Ok(Text::build(|lang| {
                format!("{name}{} «{}»", answer.get(lang), subject.get(lang))
            }))
        })?;
        match whose.and_then(|whose| state.results.submissions.find(whose)) {
            Some(entry) if entry.score.is_none() => Ok(page),
            Some(entry) => Ok(next_student(&state.results, Some(&entry.id))),
            None => next_question(&state.results, position),
        }
    }

    fn mark_student(&self, id: &str, form: &Fields) -> Result<String, Problem> {
        let mut state = self.decide(link("student", id), |decisions, marker, results| {
            let student = student(results, id)?;
            edits::student(decisions, marker, &student, form)?;
            Ok(Text::build(|_| student.name.clone()))
        })?;
        let (marked, page) = (student(&state.results, id)?, link("student", id));
        if let Some(done) = state.done.last_mut().filter(|done| done.page == page) {
            done.description = pages::outcome(&marked);
        }
        Ok(next_student(&state.results, Some(id)))
    }

    fn undo(&self) -> Result<String, Problem> {
        let mut state = self.state()?;
        let Some(Done {
            before,
            after,
            page,
            ..
        }) = state.done.pop()
        else {
            return Ok("./".into());
        };
        self.save(&mut state, |marker, _| match marker.decisions == after {
            true => Ok(Some(before)),
            false => Err(text!(
                "Las decisiones han cambiado fuera de esta página, así que no se deshace nada. Vuelve atrás y cámbiala a mano.",
                "The decisions have changed outside this page, so nothing is undone. Go back, and change it by hand."
            )
            .into()),
        })?;
        Ok(page)
    }

    fn play(&self, id: &str, form: &Fields) -> Result<Reply, Problem> {
        let field = |name| form.get(name).map_or("", String::as_str);
        let mut player = self.player.lock().unwrap_or_else(PoisonError::into_inner);
        let screen = match (&self.runner, self.folder().files(id)) {
            (Err(cause), _) => player.ended("", cause, self.lang),
            (_, None) => return Ok(not_found()),
            (Ok(runner), Some(files)) if form.contains_key("file") => {
                player.start(runner, &files, field("file"), self.lang)
            }
            (Ok(runner), _) => player.type_line(runner, field("run"), field("line"), self.lang),
        };
        Ok(reply(
            StatusCode::OK,
            JSON,
            serde_json::json!(screen).to_string(),
        ))
    }

    /// Only the reports are served, each by its exact name.
    fn report(&self, name: &str) -> Result<Reply, Problem> {
        let state = self.state()?;
        if !REPORTS.contains(&name)
            && !state
                .results
                .submissions
                .ids()
                .any(|id| page_path(id) == name)
        {
            return Ok(not_found());
        }
        let kind = if name.ends_with(".html") {
            HTML
        } else {
            "application/octet-stream"
        };
        Ok(fs::read(self.dir.join(name))
            .map_or_else(|_| not_found(), |bytes| reply(StatusCode::OK, kind, bytes)))
    }
}

fn not_found() -> Reply {
    reply(StatusCode::NOT_FOUND, TEXT, "404\n")
}

fn student(results: &Results, id: &str) -> Result<Submission, Problem> {
    let unknown = || {
        text!(
            "No hay ninguna entrega con el id `{id}`.",
            "No submission has the id `{id}`."
        )
    };
    results
        .submissions
        .find(id)
        .ok_or_else(unknown)?
        .read()
        .map_err(unreadable)
}

/// The page of the open question at a position, or else that of the first student who waits.
fn next_question(results: &Results, position: usize) -> Result<String, Problem> {
    let questions = results.questions().map_err(unreadable)?;
    Ok(questions.get(position).map_or_else(
        || next_student(results, None),
        |question| link("question", &question.doubt.id),
    ))
}

/// The page of the next student with no mark, going round the class, or else that of the class.
fn next_student(results: &Results, after: Option<&str>) -> String {
    let mut roll = results.submissions.by_name();
    if let Some(position) = roll.iter().position(|entry| Some(&*entry.id) == after) {
        roll.rotate_left(position);
        roll.remove(0);
    }
    roll.iter()
        .find(|entry| entry.score.is_none())
        .map_or("class".into(), |entry| link("student", &entry.id))
}

impl Site for Desk {
    async fn answer(&'static self, request: Request<Incoming>) -> Reply {
        let (head, body) = request.into_parts();
        let path = head.uri.path().trim_start_matches('/');
        let (token, page) = path
            .split_once('/')
            .map_or((path, None), |(token, page)| (token, Some(page.to_owned())));
        if !http::is_local(&head.headers) || !http::is_secret(token, &self.token) {
            let refusal = text!(
                "Abre la dirección completa que escribió `arbitro review`. Cambia cada vez que se inicia.\n",
                "Open the whole address that `arbitro review` printed. It changes each time that it starts.\n"
            );
            return reply(
                StatusCode::FORBIDDEN,
                TEXT,
                refusal.get(self.lang).to_owned(),
            );
        }
        let Some(page) = page else {
            return redirect(&format!("{token}/"));
        };
        let Ok(form) = Limited::new(body, LARGEST_FORM).collect().await else {
            let refusal = text!(
                "El texto es demasiado largo. Vuelve atrás y acórtalo.\n",
                "The text is too long. Go back, and shorten it.\n"
            );
            return reply(
                StatusCode::PAYLOAD_TOO_LARGE,
                TEXT,
                refusal.get(self.lang).to_owned(),
            );
        };
        let id = http::fields(head.uri.query().unwrap_or_default().as_bytes())
            .remove("id")
            .unwrap_or_default();
        let work = move || {
            self.route(&head.method, &page, &id, &http::fields(&form.to_bytes()))
                .unwrap_or_else(|problem| {
                    let message = Text::build(|lang| {
                        crate::terminal_text::without_escapes(&problem.render(lang))
                    });
                    reply(
                        StatusCode::BAD_REQUEST,
                        HTML,
                        pages::message_page(&message, self.lang),
                    )
                })
        };
        tokio::task::spawn_blocking(work)
            .await
            .unwrap_or_else(|_| reply(StatusCode::INTERNAL_SERVER_ERROR, TEXT, "500\n"))
    }
}
