//! The fenced blocks and the links of the manual's pages.

use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Page {
    /// From the repository's root.
    pub path: PathBuf,
    text: String,
}

pub struct Block {
    pub language: String,
    pub text: String,
}

/// A command, and the lines that the page shows it printing.
pub struct Shown {
    pub command: String,
    pub output: Vec<String>,
}

/// The README first, and then the rest by name.
pub fn all() -> Vec<Page> {
    let in_folder = |folder: &str| {
        let names = std::fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        names.map(|name| Path::new(folder).join(name)).collect::<Vec<_>>()
    };
    let mut paths = ["", "docs", "docs/reference"].map(in_folder).concat();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.sort_by_key(|path| (path != "README.md", path.clone()));
    paths.into_iter().map(|path| Page { text: std::fs::read_to_string(root().join(&path)).unwrap(), path }).collect()
}

impl Page {
    pub fn blocks(&self) -> Vec<Block> {
        let (mut blocks, mut lines) = (Vec::new(), self.text.lines());
        while let Some(line) = lines.next() {
            let Some((indent, language)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) else {
                continue;
            };
            let inside = lines.by_ref().take_while(|line| line.trim() != "```");
            let text = inside.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect();
            blocks.push(Block { language: language.to_owned(), text });
        }
        blocks
    }

    /// The file and the heading, which may be empty, of each link within the repository.
    pub fn links(&self) -> Vec<(PathBuf, &str)> {
        let targets = self.text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        let resolve =
            |file: &str| root().join(if file.is_empty() { self.path.clone() } else { self.path.with_file_name(file) });
        let local = targets.filter(|target| !target.contains("://") && !target.contains(['?', ' ']));
        local
            .map(|target| target.split_once('#').unwrap_or((target, "")))
            .map(|(file, heading)| (resolve(file), heading))
            .collect()
    }
}

impl Block {
    /// In `sh` every line is a command. In `console` those after `$ ` are, and the others are their output.
    pub fn commands(&self) -> Vec<Shown> {
        let mut commands: Vec<Shown> = Vec::new();
        for line in self.text.replace("\\\n", " ").lines().filter(|line| !line.trim().is_empty()) {
            let typed = if self.language == "console" { line.strip_prefix("$ ") } else { Some(line) };
            match typed.map(|typed| typed.split_once(" # ").map_or(typed, |(command, _)| command).trim()) {
                Some(comment) if comment.starts_with('#') => {}
                Some(command) => commands.push(Shown { command: command.to_owned(), output: Vec::new() }),
                None => commands.last_mut().expect("output follows a command").output.push(line.trim_end().to_owned()),
            }
        }
        commands
    }
}
