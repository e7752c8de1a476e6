//! `cargo xtask site` writes the static site to `target/site`.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use wasm_bindgen_cli_support::Bindgen;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TARGET: &str = "wasm32-unknown-unknown";
const WEB_FOLDERS: [&str; 2] = ["crates/web/page", "crates/wasm/page"];
/// The folders of the networks and the books.
const DATA_FOLDERS: [&str; 3] =
    ["crates/ntuple/src/built_in", "crates/agents/src/networks", "crates/books/src"];
/// What a player may have to fetch before the first move, from a host that compresses nothing.
const MAX_BYTES_BEFORE_PLAY: usize = 1_000_000;
/// Of a hash in a name.
const NAME_DIGITS: usize = 16;

fn main() -> ExitCode {
    if !env::args().skip(1).eq(["site"]) {
        eprintln!("usage: cargo xtask site");
        return ExitCode::from(2);
    }
    match site(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn site(root: &Path) -> Result<()> {
    let module = build_engine(root)?;
    let site = root.join("target/site");
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    let release = site.join("release");
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.out_name("arena2048").typescript(false);
    bindgen.remove_name_section(true).remove_producers_section(true).generate(&release)?;
    compress_engine(&release)?;
    for folder in WEB_FOLDERS {
        for name in file_names(&root.join(folder))?.iter().filter(|name| !name.ends_with(".d.ts")) {
            fs::copy(root.join(folder).join(name), release.join(name))?;
        }
    }
    let mut weights = Map::new();
    for folder in DATA_FOLDERS.map(|folder| root.join(folder)) {
        for name in
            file_names(&folder)?.iter().filter(|name| name.ends_with(".weights") || name.ends_with(".book"))
        {
            weights.extend([add_weights(&folder.join(name), &site)?]);
        }
    }
    fs::write(release.join("site.json"), json!({ "weights": weights }).to_string())?;

    let contents = file_names(&release)?.into_iter().map(|name| fs::read(release.join(name)));
    let content = contents.collect::<std::io::Result<Vec<_>>>()?.concat();
    let bytes = content.len();
    if bytes > MAX_BYTES_BEFORE_PLAY {
        return Err(
            format!("the page takes {bytes} bytes without weights, over {MAX_BYTES_BEFORE_PLAY}").into()
        );
    }
    name_release(&site, &release, &sha256(&content)[..NAME_DIGITS])?;
    println!("target/site is ready; it takes {bytes} bytes before the first move");
    Ok(())
}

/// Gives a release's folder the name of its hash, so that no cache can mix two releases. Only the page and the
/// service worker keep their addresses, and each of those names the folder.
fn name_release(site: &Path, release: &Path, name: &str) -> Result<()> {
    let take = |file: &str| -> Result<String> {
        let text = fs::read_to_string(release.join(file))?;
        fs::remove_file(release.join(file))?;
        Ok(text)
    };
    let (mut page, worker) = (take("index.html")?, take("offline.js")?);
    let mut files = Vec::new();
    for file in file_names(release)? {
        page = page.replace(&format!("=\"{file}\""), &format!("=\"{name}/{file}\""));
        files.push(format!("{name}/{file}"));
    }
    fs::write(site.join("index.html"), page)?;
    fs::write(
        site.join("offline.js"),
        format!("self.RELEASE = {};\n{worker}", json!({ "name": name, "files": files })),
    )?;
    Ok(fs::rename(release, site.join(name))?)
}

fn sha256(content: &[u8]) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn build_engine(root: &Path) -> Result<PathBuf> {
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--locked", "--package", "arena2048-wasm", "--profile", "wasm"])
        .args(["--target", TARGET, "--target-dir", "target"])
        .current_dir(root)
        .status()?;
    if !status.success() {
        return Err(format!("the engine did not build; it needs `rustup target add {TARGET}`").into());
    }
    Ok(root.join(format!("target/{TARGET}/wasm/arena2048_wasm.wasm")))
}

/// Not every host compresses. The name does not end in `.gz`, since some would then have the browser unpack it.
fn compress_engine(site: &Path) -> Result<()> {
    let module = site.join("arena2048_bg.wasm");
    let mut encoder = GzEncoder::new(fs::File::create(site.join("arena2048.bin"))?, Compression::best());
    encoder.write_all(&fs::read(&module)?)?;
    encoder.finish()?;
    Ok(fs::remove_file(module)?)
}

/// Copies a network or a book to a name with its hash, so that no cache can serve an old one. Returns its entry in
/// `site.json`.
fn add_weights(path: &Path, site: &Path) -> Result<(String, Value)> {
    let content = fs::read(path)?;
    let hash = sha256(&content);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let url = format!("{}-{name}", &hash[..NAME_DIGITS]);
    fs::write(site.join(&url), &content)?;
    Ok((name, json!({ "url": url, "bytes": content.len(), "sha256": hash })))
}

fn file_names(folder: &Path) -> Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}
