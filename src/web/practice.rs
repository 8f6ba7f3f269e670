//! The practice server: a student sends a program, and gets their usual page at once.
//!
//! It is given an assignment without hidden fixtures or decisions, and with a seed of its own, so it has
//! nothing to give away. An upload is gone once it has been answered.

use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use arbitro_base::{Lang, Text, text};
use http_body_util::{BodyExt, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use hyper::{HeaderMap, Method, Request, StatusCode, header};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::http::{self, HTML, JSON, Reply, Site, TEXT, reply};
use super::queue::{Failure, Progress, Queue, Ticket};
use super::upload::{LARGEST_UPLOAD, Refusal, Upload, hear_out};
use crate::class;
use crate::grade::Grader;
use crate::play::Watch;
use crate::report::desk::message_page;
use crate::report::practice::{self as views, Setting};
use crate::results::{Submission, Submissions};

const LONGEST_QUEUE: usize = 200;
/// For one upload, and for each of its parts after the first.
const TIME_LIMIT: Duration = Duration::from_secs(120);
const TIME_PER_PART: Duration = Duration::from_secs(15);
const LINES: &str = "application/x-ndjson";

pub struct Practice {
    grader: Grader<'static>,
    setting: Setting,
    /// Without one, only this machine's own pages and commands are answered.
    code: Option<String>,
    lang: Lang,
    queue: Queue,
}

/// How a client wants its answer.
#[derive(Clone, Copy)]
enum Format {
    Page,
    Json,
    /// A line of JSON for each step of the progress, and then one with the result as HTML.
    Lines,
    Text,
}

impl Format {
    fn wanted(headers: &HeaderMap) -> Format {
        let known = [
            (LINES, Format::Lines),
            (JSON, Format::Json),
            ("text/html", Format::Page),
        ];
        let accepted = http::header(headers, header::ACCEPT);
        known
            .into_iter()
            .find(|(kind, _)| accepted.contains(kind))
            .map_or(Format::Text, |(_, format)| format)
    }

    fn refuse(self, Refusal(status, message): Refusal, lang: Lang) -> Reply {
        match self {
            Format::Page => reply(status, HTML, message_page(&message, lang)),
            Format::Json | Format::Lines => {
                reply(status, JSON, line(&json!({ "error": message.get(lang) })))
            }
            Format::Text => reply(status, TEXT, format!("{}\n", message.get(lang))),
        }
    }
}

fn line(value: &Value) -> String {
    format!("{value}\n")
}

fn broken() -> Refusal {
    let message = text!(
        "El servidor no ha podido probar el programa. No es culpa tuya: prueba otra vez, o avisa al profesor.",
        "The server could not test the program. It is not your fault: try again, or tell your teacher."
    );
    Refusal(StatusCode::INTERNAL_SERVER_ERROR, message)
}

impl Practice {
    /// `handout` is Markdown.
    pub fn new(
        grader: Grader<'static>,
        handout: &str,
        code: Option<String>,
        jobs: usize,
        lang: Lang,
    ) -> Practice {
        let results = grader.results(Submissions::default(), None);
        let parts = results.criteria.chunk_by(|a, b| a.part == b.part).count() as u32;
        let setting = Setting {
            results,
            handout: views::handout_html(handout),
            languages: grader
                .runner
                .languages()
                .extensions()
                .map(|(id, _)| id.into())
                .collect(),
            largest_upload: LARGEST_UPLOAD,
        };
        let queue = Queue::new(
            jobs,
            LONGEST_QUEUE,
            TIME_LIMIT + TIME_PER_PART * (parts - 1),
        );
        Practice {
            grader,
            setting,
            code,
            lang,
            queue,
        }
    }

    /// What a page adds to its addresses, up to the next key.
    fn query(&self) -> String {
        self.code
            .iter()
            .map(|code| format!("code={code}&"))
            .collect()
    }

    fn admit(&self, headers: &HeaderMap, given: Option<&str>) -> Result<(), Refusal> {
        let message = match &self.code {
            Some(code)
                if given
                    .is_some_and(|given| http::is_secret(&given.trim().to_lowercase(), code)) =>
            {
                return Ok(());
            }
            None if http::is_local(headers) => return Ok(()),
            Some(_) => text!(
                "Falta el código de acceso, o no es ese. Añade `?code=` y el código a la dirección.",
                "The access code is missing or wrong. Add `?code=` and the code to the address."
            ),
            None => text!(
                "Esta página solo se abre desde su propia máquina. Para servirla a otras, también tras un proxy, iníciala con --code o --listen.",
                "This page opens only on its own machine. To serve it to others, through a proxy too, start it with --code or --listen."
            ),
        };
        Err(Refusal(StatusCode::FORBIDDEN, message))
    }

    async fn take_in(
        &'static self,
        headers: &HeaderMap,
        body: &mut Incoming,
    ) -> Result<(Ticket, Upload), Refusal> {
        let full = || {
            let message = text!(
                "La cola está llena. Espera un minuto y prueba otra vez.",
                "The queue is full. Wait a minute, and try again."
            );
            Refusal(StatusCode::SERVICE_UNAVAILABLE, message)
        };
        // The place is taken only once all has arrived, so slow senders cannot fill the queue.
        let upload = Upload::receive(headers, body, self.grader.runner.languages()).await?;
        Ok((self.queue.join().ok_or_else(full)?, upload))
    }

    fn grade(
        &self,
        upload: &Upload,
        watch: &Arc<Watch>,
        lang: Lang,
    ) -> Result<Submission, Refusal> {
        let is_source = |path: &Path| self.grader.runner.languages().is_source(path);
        let nothing = || {
            let message = text!(
                "En lo que has enviado no hay ningún programa. Envía su código fuente.",
                "There is no program in what you sent. Send its source code."
            );
            Refusal(StatusCode::BAD_REQUEST, message)
        };
        let class = class::open(&[upload.folder()], true, &is_source).ok();
        let mut student = class
            .and_then(|mut class| class.students.pop())
            .ok_or_else(nothing)?;
        student.name = lang.pick("Tu programa", "Your program").into();
        self.grader
            .grade(&student, watch)
            .map(|(submission, _)| submission)
            .map_err(|_| broken())
    }

    async fn result(
        &'static self,
        ticket: Ticket,
        upload: Upload,
        tell: impl Fn(Progress) -> bool,
        lang: Lang,
    ) -> Result<Submission, Refusal> {
        let failed = |failure| match failure {
            Failure::Dropped => broken(),
            Failure::TooSlow => {
                let seconds = self.queue.time_limit().as_secs();
                let message: Text = text!(
                    "Probar tu programa lleva más de {seconds} s. Quita las pausas y los archivos que sobren, y prueba otra vez.",
                    "Testing your program takes more than {seconds} s. Take out pauses and spare files, and try again."
                );
                Refusal(StatusCode::UNPROCESSABLE_ENTITY, message)
            }
        };
        ticket
            .run(move |watch| self.grade(&upload, watch, lang), tell)
            .await
            .map_err(failed)?
    }

    fn with_progress(&'static self, ticket: Ticket, upload: Upload, lang: Lang) -> Reply {
        let (sender, mut receiver) = mpsc::channel::<Value>(4);
        tokio::spawn(async move {
            let tell = |progress| {
                // A slow reader only misses some steps.
                let _ = sender.try_send(match progress {
                    Progress::Waiting(place) => json!({ "waiting": place }),
                    Progress::Runs(runs) => json!({ "runs": runs }),
                });
                !sender.is_closed()
            };
            let last = match self.result(ticket, upload, tell, lang).await {
                Ok(submission) => {
                    json!({ "html": views::result_html(&self.setting.results, &submission, lang) })
                }
                Err(Refusal(_, message)) => json!({ "error": message.get(lang) }),
            };
            let _ = sender.send(last).await;
        });
        let frames = futures_util::stream::poll_fn(move |context| {
            receiver.poll_recv(context).map(|news| {
                news.map(|news| Ok::<_, Infallible>(Frame::data(Bytes::from(line(&news)))))
            })
        });
        http::streamed(
            StatusCode::OK,
            LINES,
            StreamBody::new(frames).boxed_unsync(),
        )
    }

    async fn answer_upload(
        &'static self,
        headers: &HeaderMap,
        body: &mut Incoming,
        format: Format,
        lang: Lang,
    ) -> Result<Reply, Refusal> {
        let (ticket, upload) = self.take_in(headers, body).await?;
        if let Format::Lines = format {
            return Ok(self.with_progress(ticket, upload, lang));
        }
        let (submission, results) = (
            self.result(ticket, upload, |_| true, lang).await?,
            &self.setting.results,
        );
        Ok(match format {
            Format::Page => reply(
                StatusCode::OK,
                HTML,
                views::page(&self.setting, &self.query(), Some(&submission), lang),
            ),
            Format::Json => reply(
                StatusCode::OK,
                JSON,
                line(&views::result_json(results, &submission, lang)),
            ),
            _ => reply(
                StatusCode::OK,
                TEXT,
                views::result_text(results, &submission, lang),
            ),
        })
    }
}

impl Site for Practice {
    async fn answer(&'static self, request: Request<Incoming>) -> Reply {
        let (head, mut body) = request.into_parts();
        let query = http::fields(head.uri.query().unwrap_or_default().as_bytes());
        let lang = match query.get("lang").map(String::as_str) {
            Some("es") => Lang::Es,
            Some("en") => Lang::En,
            _ => self.lang,
        };
        let (given, format) = (
            query.get("code").map(String::as_str),
            Format::wanted(&head.headers),
        );
        let answered = match (
            self.admit(&head.headers, given),
            &head.method,
            head.uri.path(),
        ) {
            (Err(_), &Method::GET, "/") if self.code.is_some() => Ok(reply(
                StatusCode::FORBIDDEN,
                HTML,
                views::gate_page(given.is_some(), lang),
            )),
            (Err(refusal), ..) => Err(refusal),
            (_, &Method::GET | &Method::HEAD, "/") => Ok(reply(
                StatusCode::OK,
                HTML,
                views::page(&self.setting, &self.query(), None, lang),
            )),
            (_, &Method::POST, "/grade") => {
                self.answer_upload(&head.headers, &mut body, format, lang)
                    .await
            }
            _ => Err(Refusal(
                StatusCode::NOT_FOUND,
                text!(
                    "Aquí solo hay `GET /` y `POST /grade`.",
                    "There is only `GET /` and `POST /grade` here."
                ),
            )),
        };
        match answered {
            Ok(reply) => reply,
            Err(refusal) => {
                hear_out(&head.headers, &mut body).await;
                format.refuse(refusal, lang)
            }
        }
    }
}
