//! `arbitro review` and `arbitro serve`.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;

use arbitro_base::{Text, text};

use super::console::{Console, Exit, Failure, Outcome};
use super::grade::SandboxOptions;
use super::reports::SheetOptions;
use super::rules::RuleOptions;
use crate::assignment::Rulings;
use crate::grade::Grader;
use crate::problem::Problem;
use crate::run::{Fallback, Runner};
use crate::web::{self, Desk, Practice, random_code};
use crate::{encoding, kit};

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
const TOKEN_LENGTH: usize = 26;
const CODE_LENGTH: usize = 10;
const SHORTEST_CODE: usize = 8;

/// Open the teacher's desk: answer the judge's questions and mark what is left, in a browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro review notas/
  arbitro review notas/ --worksheet hoja.csv --lang es")]
pub struct Review {
    /// An output folder of `grade` or `merge`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The port to listen on, or 0 for any free one
    #[arg(long, default_value = "0")]
    port: u16,
    #[command(flatten)]
    sheet: SheetOptions,
    #[command(flatten)]
    sandbox: SandboxOptions,
}

impl Review {
    pub fn run(&self, console: &Console) -> Outcome {
        let (order, token) = (
            self.sheet.order(Some(&self.folder))?,
            random_code(TOKEN_LENGTH).map_err(failed)?,
        );
        let (listener, address) = listen(LOOPBACK, self.port)?;
        let desk = Desk::open(
            &self.folder,
            token.clone(),
            order,
            self.sandbox.fallback(),
            console.lang,
        )?;
        console.write(format!("http://{address}/{token}/\n"))?;
        console.say(&text!(
            "Abre esa dirección en el navegador. Cada decisión se guarda al momento; Ctrl-C termina.",
            "Open that address in a browser. Each decision is saved at once; Ctrl-C ends."
        ));
        web::serve(listener, Box::leak(Box::new(desk))).map_err(failed)?;
        Ok(Exit::Done)
    }
}

/// Serve a page on which students test their programs before handing them in
#[derive(clap::Args)]
#[command(after_help = "Examples:
  arbitro serve tarea.yaml
  arbitro serve tarea.yaml --listen 0.0.0.0 --lang es
  curl -F file=@programa.py http://127.0.0.1:8040/grade")]
pub struct Serve {
    /// A game, or an assignment file
    game: PathBuf,
    /// The port to listen on, or 0 for any free one
    #[arg(long, default_value = "8040")]
    port: u16,
    /// Listen on this address, such as 0.0.0.0 for the whole network. Students then need an access code
    #[arg(long, value_name = "ADDRESS", default_value_t = LOOPBACK)]
    listen: IpAddr,
    /// Ask for this access code, of 8 or more letters and digits, instead of a new one at each start
    #[arg(long, value_parser = code)]
    code: Option<String>,
    #[command(flatten)]
    rules: RuleOptions,
}

fn code(argument: &str) -> Result<String, &'static str> {
    let is_good = argument.len() >= SHORTEST_CODE
        && argument
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_good
        .then(|| argument.to_lowercase())
        .ok_or("write 8 or more letters and digits, without accents")
}

impl Serve {
    pub fn run(&self, console: &Console) -> Outcome {
        let mut assignment = self.rules.assignment(&self.game, console)?;
        assignment
            .warnings
            .drain(..)
            .for_each(|warning| console.warn(warning));
        if Runner::new(Default::default(), Default::default(), Fallback::Refuse).is_err() {
            return Err(text!(
                "Esta máquina no puede aislar los programas, y sin eso no se aceptan los de nadie. `arbitro doctor` dice qué falta.",
                "This machine cannot isolate programs, and nobody's are taken without that. `arbitro doctor` says what is missing."
            )
            .into());
        }
        let (listener, address) = listen(self.listen, self.port)?;
        assignment.drop_hidden_fixtures();
        assignment.rulings = Rulings {
            answers: assignment.rulings.answers,
            ..Rulings::default()
        };
        // Drawn afresh, so that nothing about the games of the real grading can be worked out from these.
        assignment.set_seed(
            getrandom::u64().map_err(|error| failed(io::Error::other(error.to_string())))?,
        );
        let exercises = assignment.learn_all(&|_| Vec::new())?.leak();
        let own = assignment
            .path
            .as_ref()
            .map(|path| path.with_file_name(kit::HANDOUT))
            .filter(|path| path.is_file());
        let handout = match own {
            Some(path) => encoding::decode(
                &std::fs::read(&path).map_err(|error| Problem::unreadable(&path, &error))?,
            )
            .into(),
            None => kit::handout(&assignment, exercises),
        };
        assignment.path = None;
        assignment.drop_hand_criteria();
        let grader = Grader::new(
            Box::leak(Box::new(assignment)),
            exercises,
            Fallback::Refuse,
            None,
        )?;
        let made = (!self.listen.is_loopback())
            .then(|| random_code(CODE_LENGTH))
            .transpose()
            .map_err(failed)?;
        let code = self.code.clone().or(made);
        let query = code
            .as_ref()
            .map(|code| format!("?code={code}"))
            .unwrap_or_default();
        let practice = Practice::new(grader, &handout, code.clone(), console.jobs, console.lang);
        console.write(format!("http://{address}/{query}\n"))?;
        console.say(&advice(code.as_deref(), self.listen));
        web::serve(listener, Box::leak(Box::new(practice))).map_err(failed)?;
        Ok(Exit::Done)
    }
}

fn advice(code: Option<&str>, address: IpAddr) -> Text {
    let reach = match code {
        Some(code) if address.is_unspecified() => text!(
            "Código de acceso: {code}. Da a la clase esa dirección, con el nombre o la IP de esta máquina en lugar de {address}.",
            "Access code: {code}. Give the class that address, with this machine's name or IP in place of {address}."
        ),
        Some(code) => text!("Código de acceso: {code}.", "Access code: {code}."),
        None => text!(
            "Solo se abre desde esta máquina; con --listen 0.0.0.0, desde toda la red.",
            "It opens only on this machine; with --listen 0.0.0.0, on the whole network."
        ),
    };
    reach.then(&text!("Ctrl-C termina.", "Ctrl-C ends."))
}

fn listen(address: IpAddr, port: u16) -> Result<(TcpListener, SocketAddr), Text> {
    let wanted = SocketAddr::new(address, port);
    let bound = TcpListener::bind(wanted)
        .and_then(|listener| listener.local_addr().map(|address| (listener, address)));
    bound.map_err(|error| {
        text!(
            "no se puede escuchar en {wanted}: {error}. Elige otro puerto con --port, o cualquiera libre con --port 0",
            "cannot listen on {wanted}: {error}. Choose another port with --port, or any free one with --port 0"
        )
    })
}

fn failed(error: io::Error) -> Failure {
    Failure::of_the_judge(text!(
        "el servidor no puede funcionar: {error}",
        "the server cannot run: {error}"
    ))
}
