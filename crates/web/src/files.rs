macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

/// The name and the content of each file of the page. An engine adds `engine.js`.
pub const FILES: &[(&str, &str)] = files![
    "index.html",
    "icon.svg",
    "style.css",
    "board.css",
    "main.js",
    "agents.js",
    "board.js",
    "calls.js",
    "database.js",
    "dom.js",
    "earlier.js",
    "edit.js",
    "games.js",
    "graph.js",
    "hints.js",
    "input.js",
    "messages.js",
    "notebook.js",
    "play.js",
    "progress.js",
    "replay.js",
    "reviews.js",
    "settings.js",
    "storage.js",
    "train.js",
    "train-menu.js",
    "transfer.js",
];
