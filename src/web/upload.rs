//! Receiving a student's files, or their pasted code, into a folder that goes when it is dropped.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use arbitro_base::{Text, text};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::{HeaderMap, StatusCode, header};
use multer::{Constraints, Multipart, SizeLimit};
use tokio::time::timeout;

use super::http;
use crate::file_name::scenario_stem;
use crate::run::{Languages, Scratch};

pub const LARGEST_UPLOAD: usize = 5 << 20;
const MOST_FILES: usize = 200;
/// The longest silence while an upload arrives, and the longest that it may take in all.
const SILENCE: Duration = Duration::from_secs(10);
const ARRIVAL: Duration = Duration::from_secs(60);
/// A client that is cut off while it sends may never see the refusal, so it is heard out for a moment.
const GRACE: Duration = Duration::from_secs(1);

/// A status, and what the student is told.
pub struct Refusal(pub StatusCode, pub Text);

pub struct Upload(Scratch);

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Refusal {
        let cause = error.kind();
        Refusal(
            StatusCode::INTERNAL_SERVER_ERROR,
            text!(
                "El servidor no puede guardar el archivo ({cause}). Avisa al profesor.",
                "The server cannot store the file ({cause}). Tell your teacher."
            ),
        )
    }
}

impl From<multer::Error> for Refusal {
    fn from(error: multer::Error) -> Refusal {
        match error {
            multer::Error::StreamSizeExceeded { .. } => too_large(),
            _ => malformed(),
        }
    }
}

impl From<tokio::time::error::Elapsed> for Refusal {
    fn from(_: tokio::time::error::Elapsed) -> Refusal {
        let message = text!(
            "El archivo tarda demasiado en llegar. Revisa la conexión, y envía solo el código.",
            "The file is taking too long to arrive. Check the connection, and send only the code."
        );
        Refusal(StatusCode::REQUEST_TIMEOUT, message)
    }
}

fn too_large() -> Refusal {
    let megabytes = LARGEST_UPLOAD >> 20;
    let message = text!(
        "Es demasiado grande: el límite es de {megabytes} MB y {MOST_FILES} archivos. Envía solo el código.",
        "That is too large: the limit is {megabytes} MB and {MOST_FILES} files. Send only the code."
    );
    Refusal(StatusCode::PAYLOAD_TOO_LARGE, message)
}

fn malformed() -> Refusal {
    let message = text!(
        "No ha llegado ningún archivo. Envíalo en el campo `file` de un formulario: curl -F file=@programa.py",
        "No file arrived. Send it in the field `file` of a form: curl -F file=@programa.py"
    );
    Refusal(StatusCode::BAD_REQUEST, message)
}

/// Lets a request that is being refused finish arriving, unless its client waits to be told to send it.
pub async fn hear_out(headers: &HeaderMap, body: &mut Incoming) {
    if !headers.contains_key(header::EXPECT) {
        let _ = timeout(GRACE, async {
            while let Some(Ok(_)) = body.frame().await {}
        })
        .await;
    }
}

impl Upload {
    pub async fn receive(
        headers: &HeaderMap,
        body: &mut Incoming,
        languages: &Languages,
    ) -> Result<Upload, Refusal> {
        if http::header(headers, header::CONTENT_LENGTH)
            .parse()
            .is_ok_and(|length: u64| length > LARGEST_UPLOAD as u64)
        {
            return Err(too_large());
        }
        let boundary = multer::parse_boundary(http::header(headers, header::CONTENT_TYPE))?;
        let limits =
            Constraints::new().size_limit(SizeLimit::new().whole_stream(LARGEST_UPLOAD as u64));
        let form = Multipart::with_constraints(body.into_data_stream(), boundary, limits);
        let upload = Upload(Scratch::new()?);
        fs::create_dir(upload.folder())?;
        timeout(ARRIVAL, upload.fill(form, languages)).await??;
        Ok(upload)
    }

    pub fn folder(&self) -> PathBuf {
        self.0.path().join("entrega")
    }

    async fn fill(&self, mut form: Multipart<'_>, languages: &Languages) -> Result<(), Refusal> {
        let (pasted, mut language, mut files) = (self.0.path().join("pasted"), String::new(), 0);
        while let Some(mut field) = timeout(SILENCE, form.next_field()).await?? {
            let named = field
                .file_name()
                .and_then(|path| path.rsplit(['/', '\\']).next())
                .filter(|name| !name.is_empty());
            let path = match (field.name(), named) {
                (Some("file"), Some(name)) => {
                    files += 1;
                    self.folder().join(scenario_stem(name))
                }
                (Some("code"), _) => pasted.clone(),
                (Some("language"), _) => {
                    language = timeout(SILENCE, field.text()).await??;
                    continue;
                }
                _ => continue,
            };
            if files > MOST_FILES {
                return Err(too_large());
            }
            let mut file = File::create(path)?;
            while let Some(chunk) = timeout(SILENCE, field.chunk()).await?? {
                file.write_all(&chunk)?;
            }
        }
        if files == 0 {
            let chosen = languages.extensions().find(|(id, _)| *id == language);
            let (_, extension) = chosen
                .filter(|_| fs::metadata(&pasted).is_ok_and(|code| code.len() > 0))
                .ok_or_else(malformed)?;
            fs::rename(pasted, self.folder().join(format!("programa.{extension}")))?;
        }
        Ok(())
    }
}
