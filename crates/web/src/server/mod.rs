//! The web page's server. It listens on loopback only, and answers only its own page.

mod cancel;
mod tables;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use arena2048_agents::tables::UsersLibrary;
use arena2048_agents::{LoadContext, LoadedAgents, PlayContext, catalog};
use arena2048_core::{Error, Result};
use arena2048_kernels::Work;
use arena2048_session::Session;
use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::json;
use tokio::sync::Semaphore;

use crate::server::cancel::{CancelOnDrop, Cancellation};
use crate::server::tables::Solving;
use crate::{Api, FILES, error_message};

const MAX_REQUEST_BYTES: usize = 2 << 20;
const MAX_THREADS: usize = 8;
/// These calls may wait a long time for a table. They get only half of the threads, so that moves go on.
const ANALYSES: [&str; 3] = ["analyze", "review-game", "drill"];
static ROOM_FOR_ANALYSES: Semaphore = Semaphore::const_new(MAX_THREADS / 2);
const ENGINE: (&str, &str) = ("engine.js", include_str!("../../server/engine.js"));

/// Serves the page until the work is stopped. `first` is the game that a new player gets, and
/// `ready` is told the address.
pub fn serve(
    port: u16,
    first: Session,
    work: &Work,
    ready: impl FnOnce(SocketAddr) -> Result<()>,
) -> Result<()> {
    let broken = |error: std::io::Error| Error::failed(format!("the server failed: {error}"));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(MAX_THREADS)
        .build()
        .map_err(broken)?;
    let outcome = runtime.block_on(async {
        let bound = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = bound.map_err(|error| {
            Error::input(format!("cannot listen on port {port}: {error}; use --port 0 for a free one"))
        })?;
        let address = listener.local_addr().map_err(broken)?;
        let solving = Solving::default();
        let router = router(address.port(), api(first, work, &solving), solving);
        ready(address)?;
        tokio::spawn(axum::serve(listener, router).into_future());
        while !work.stop.is_requested() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        work.stop.check()
    });
    runtime.shutdown_background();
    outcome
}

fn api(first: Session, work: &Work, solving: &Solving) -> Api {
    let library = Arc::new(UsersLibrary::new(&solving.observe(work)));
    let context = PlayContext { backend: work.backend, stop: work.stop.clone() };
    let work = work.clone();
    let agents = LoadedAgents::new(move |agent, setup| {
        catalog::load(
            agent,
            &LoadContext { work: work.clone(), defers_tables: true, ..LoadContext::of(setup) },
        )
    });
    Api::new(first, context, agents, library)
}

fn router(port: u16, api: Api, solving: Solving) -> Router {
    let table_state = move |body: Bytes| {
        std::future::ready(match solving.state(&body) {
            Ok(state) => json_response(StatusCode::OK, state.to_string()),
            Err(error) => refusal(StatusCode::BAD_REQUEST, error_message(error)),
        })
    };
    let mut router =
        Router::new().route("/api/table-state", post(table_state)).route("/api/{call}", post(call));
    for &(name, content) in FILES.iter().chain([&ENGINE]) {
        let path = format!("/{}", name.trim_end_matches("index.html"));
        router = router.route(&path, get(([(header::CONTENT_TYPE, content_type(name))], content)));
    }
    router
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(port, only_own_page))
        .with_state(Arc::new(api))
}

fn content_type(file_name: &str) -> &'static str {
    match file_name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}

/// Another site can make a browser send requests here, or point its own name at this address.
async fn only_own_page(State(port): State<u16>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let header = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    let is_own = |host: &str| {
        ["127.0.0.1", "localhost"]
            .iter()
            .any(|name| host == format!("{name}:{port}") || (port == 80 && host == *name))
    };
    let is_own_origin = |origin: &str| origin.strip_prefix("http://").is_some_and(is_own);
    if !header(header::HOST).is_some_and(is_own) || !header(header::ORIGIN).is_none_or(is_own_origin) {
        return (
            StatusCode::FORBIDDEN,
            format!("this server answers only its own page, at http://127.0.0.1:{port}/"),
        )
            .into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, "default-src 'self'; frame-ancestors 'none'"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn call(
    State(api): State<Arc<Api>>,
    Path(name): Path<String>,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    let body = match body {
        Ok(body) => body,
        Err(rejection) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            let limit = MAX_REQUEST_BYTES >> 20;
            return refusal(
                rejection.status(),
                format!("this is over the page's limit of {limit} MiB; use the command line"),
            );
        }
        Err(rejection) => return refusal(rejection.status(), rejection.body_text()),
    };
    let cancellation = Cancellation::default();
    let _guard = CancelOnDrop(cancellation.clone());
    let room = if ANALYSES.contains(&name.as_str()) { ROOM_FOR_ANALYSES.acquire().await.ok() } else { None };
    let answer = move || {
        let _room = room;
        // The request may have waited for a thread for longer than its client did.
        cancellation.check().and_then(|()| api.call(&name, &body, &cancellation))
    };
    match tokio::task::spawn_blocking(answer).await {
        Ok(Ok(answer)) => json_response(StatusCode::OK, answer),
        Ok(Err(error)) => refusal(StatusCode::BAD_REQUEST, error_message(error)),
        Err(error) => refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
    }
}

fn refusal(status: StatusCode, message: String) -> Response {
    json_response(status, json!({ "error": message }).to_string())
}

fn json_response(status: StatusCode, json: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], json).into_response()
}
