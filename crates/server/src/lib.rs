//! The web page's server. It listens on loopback only, and answers only its own page.

mod analyses;
mod api;
mod cancel;
mod games;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use arena2048_core::{Error, Result};
use arena2048_runner::Harness;
use arena2048_session::Session;
use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use crate::api::{Api, error_answer};
use crate::cancel::{CancelOnDrop, Cancellation};

const MAX_REQUEST_BYTES: usize = 2 << 20;
const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: [(&str, &str, &str); 9] = [
    ("/", "text/html; charset=utf-8", include_str!("../page/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("../page/style.css")),
    ("/main.js", SCRIPT, include_str!("../page/main.js")),
    ("/page.js", SCRIPT, include_str!("../page/page.js")),
    ("/board.js", SCRIPT, include_str!("../page/board.js")),
    ("/game.js", SCRIPT, include_str!("../page/game.js")),
    ("/editor.js", SCRIPT, include_str!("../page/editor.js")),
    ("/viewer.js", SCRIPT, include_str!("../page/viewer.js")),
    ("/icon.svg", "image/svg+xml", include_str!("../page/icon.svg")),
];

/// Serves the page until the harness is stopped. `first` is the game that the page opens with, and
/// `ready` is told the address.
pub fn serve(
    port: u16,
    first: Session,
    harness: &Harness,
    ready: impl FnOnce(SocketAddr) -> Result<()>,
) -> Result<()> {
    let broken = |error: std::io::Error| Error::failed(format!("the server failed: {error}"));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(4)
        .build()
        .map_err(broken)?;
    let outcome = runtime.block_on(async {
        let bound = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = bound.map_err(|error| {
            Error::input(format!("cannot listen on port {port}: {error}; use --port 0 for a free one"))
        })?;
        let address = listener.local_addr().map_err(broken)?;
        let router = router(address.port(), Api::new(first, harness));
        ready(address)?;
        tokio::spawn(axum::serve(listener, router).into_future());
        while !harness.context.stop.is_requested() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        harness.context.stop.check()
    });
    runtime.shutdown_background();
    outcome
}

fn router(port: u16, api: Api) -> Router {
    let mut router = Router::new().route("/api/{call}", post(call));
    for (path, content_type, content) in FILES {
        router = router.route(path, get(([(header::CONTENT_TYPE, content_type)], content)));
    }
    router
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(port, only_own_page))
        .with_state(Arc::new(api))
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

async fn call(State(api): State<Arc<Api>>, Path(name): Path<String>, body: Bytes) -> Response {
    let cancellation = Cancellation::default();
    let _guard = CancelOnDrop(cancellation.clone());
    let (status, json) =
        match tokio::task::spawn_blocking(move || api.call(&name, &body, &cancellation)).await {
            Ok(Ok(answer)) => (StatusCode::OK, answer),
            Ok(Err(error)) => (StatusCode::BAD_REQUEST, error_answer(error)),
            Err(_) => return StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        };
    (status, [(header::CONTENT_TYPE, "application/json")], json).into_response()
}
