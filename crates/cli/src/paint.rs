//! Colours our Markdown for a terminal. It runs after the redaction gate, which strips every escape.

use owo_colors::{OwoColorize, Style};

/// The starts of lines that call for attention.
const LABELS: [(&str, Style); 10] = [
    ("- Failing:", Style::new().red().bold()),
    ("- To do", Style::new().yellow()),
    ("- Promised", Style::new().yellow()),
    ("Stopped", Style::new().red()),
    ("Next step:", Style::new().green().bold()),
    ("- error", Style::new().red().bold()),
    ("- warning", Style::new().yellow().bold()),
    ("- info", Style::new().blue()),
    ("+", Style::new().green()),
    ("Summary:", Style::new().bold()),
];

pub fn markdown(text: &str, words: &[String]) -> String {
    let paint = |line: &str| {
        let (line, end) = line
            .strip_suffix('\n')
            .map_or((line, ""), |line| (line, "\n"));
        let painted = if let Some((_, title)) = ctx_text::markdown::heading(line) {
            title.bold().blue().to_string()
        } else if let Some(quote) = line.strip_prefix("> ") {
            format!("{} {}", "│".dimmed(), highlight(quote, words))
        } else if let Some((label, style)) =
            LABELS.iter().find(|(label, _)| line.starts_with(label))
        {
            format!(
                "{}{}",
                label.style(*style),
                code_spans(&line[label.len()..])
            )
        } else {
            code_spans(line)
        };
        painted + end
    };
    text.split_inclusive('\n').map(paint).collect()
}

fn code_spans(line: &str) -> String {
    if line.contains("``") || line.matches('`').count() % 2 == 1 {
        return line.to_owned();
    }
    line.split('`')
        .enumerate()
        .map(|(n, part)| {
            if n % 2 == 1 {
                part.cyan().to_string()
            } else {
                part.to_owned()
            }
        })
        .collect()
}

fn highlight(line: &str, words: &[String]) -> String {
    let (mut out, mut rest) = (String::new(), line);
    while let Some((at, length)) = words
        .iter()
        .filter(|word| !word.is_empty())
        .filter_map(|word| Some((rest.find(word.as_str())?, word.len())))
        .min_by_key(|(at, length)| (*at, usize::MAX - length))
    {
        out.extend([
            &rest[..at],
            &(&rest[at..at + length]).bold().yellow().to_string(),
        ]);
        rest = &rest[at + length..];
    }
    out + rest
}
