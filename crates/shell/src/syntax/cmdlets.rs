//! PowerShell's own commands, put as the POSIX commands that do the same.

use crate::tools::lists;

/// Cmdlets and their aliases, with the program that each stands for.
#[rustfmt::skip]
const EQUIVALENTS: &[(&str, &str)] = &[
    ("set-location sl cd chdir", "cd"),
    ("push-location pushd", "pushd"),
    ("pop-location popd", "popd"),
    ("set-content add-content ac clear-content out-file tee-object tee export-csv", "tee"),
    ("remove-item ri rm del erase rd rmdir", "rm"),
    ("copy-item cpi cp copy", "cp"),
    ("move-item mi mv move", "mv"),
    ("rename-item rni ren", "mv"),
    ("new-item ni", "touch"),
    ("mkdir md", "mkdir"),
    ("stop-process spps taskkill", "kill"),
    ("start-sleep set-strictmode set-executionpolicy set-variable import-module chcp", "true"),
    ("invoke-webrequest iwr invoke-restmethod irm", "curl"),
    ("foreach-object foreach % where-object where where.exe ? select sls findstr gc gci gi gcm gl gps \
      dir ft fl measure group compare tasklist import-csv", "cat"),
];
/// A cmdlet with one of these verbs changes nothing.
const LOOKING_VERBS: &str = "get test select format measure sort convertto convertfrom resolve split join compare group out";
const OTHER_VERBS: &str =
    "set add new remove copy move rename write invoke start stop push pop where foreach tee";
/// The parameters that take a value which is no path of the command's.
const VALUED: &str = "-value -encoding -itemtype -type -erroraction -ea -filter -include -exclude \
    -inputobject -width -variable -delimiter -stackname";

/// Whether `word` has the form of a cmdlet's name, as `Get-Content` has.
pub(super) fn is_cmdlet(word: &str) -> bool {
    word.split_once('-').is_some_and(|(verb, noun)| {
        let is_capital = |part: &str| part.starts_with(|c: char| c.is_ascii_uppercase());
        let is_known = |list: &str| lists(list, &verb.to_lowercase());
        is_capital(verb) && is_capital(noun) && (is_known(LOOKING_VERBS) || is_known(OTHER_VERBS))
    })
}

/// `words` as a POSIX shell would have them. Those of another program stay as they are.
pub(super) fn as_posix(mut words: Vec<String>) -> Vec<String> {
    let Some(name) = words.first().map(|name| name.to_lowercase()) else {
        return words;
    };
    let verb = name.split_once('-').map_or("", |(verb, _)| verb);
    let is_script = name.contains(['.', '/', '\\']);
    let equivalent = EQUIVALENTS.iter().find(|(names, _)| lists(names, &name));
    let program = match equivalent {
        _ if has(&words, "-whatif") => "cat",
        Some((_, "touch")) if has(&words, "directory") => "mkdir",
        Some((_, program)) => program,
        None if is_script => return words,
        None if verb == "write" || name == "write" => "echo",
        None if lists(LOOKING_VERBS, verb) => "cat",
        None => &name,
    };
    let arguments = match program {
        "cd" | "pushd" | "tee" | "rm" | "cp" | "mv" | "touch" | "mkdir" => {
            paths(&name, program, &words[1..])
        }
        "curl" if sends_data(&words) => vec!["-X".to_owned()],
        _ => words.split_off(1),
    };
    [vec![program.to_owned()], arguments].concat()
}

fn has(words: &[String], parameter: &str) -> bool {
    words
        .iter()
        .any(|word| word.eq_ignore_ascii_case(parameter))
}

fn sends_data(words: &[String]) -> bool {
    has(words, "-body") || (has(words, "-method") && !has(words, "get") && !has(words, "head"))
}

/// The paths among a cmdlet's `arguments`, with the destination last.
fn paths(name: &str, program: &str, arguments: &[String]) -> Vec<String> {
    let mut path = None;
    let mut target = None;
    let mut operands = Vec::new();
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        match argument.to_lowercase().as_str() {
            "-path" | "-literalpath" | "-filepath" => path = arguments.next(),
            "-destination" | "-newname" | "-name" => target = arguments.next(),
            option if lists(VALUED, option) => drop(arguments.next()),
            option if option.starts_with('-') || lists("/d /s /q /f /y", option) => {}
            _ => operands.push(argument),
        }
    }
    let mut operands = operands.into_iter();
    let path = path.or_else(|| operands.next()).map_or("", String::as_str);
    let listed = path.split(',').map(|path| path.trim().to_owned());
    // An expression may have commas of its own, and its value is not known.
    let mut paths: Vec<_> = if path.starts_with('$') {
        vec![path.to_owned()]
    } else {
        listed.collect()
    };
    match (program, target) {
        ("touch" | "mkdir", Some(name)) if path.is_empty() => return vec![name.clone()],
        ("touch" | "mkdir", Some(name)) => return vec![format!("{path}/{name}")],
        ("cp" | "mv", _) => {
            let target = target
                .or_else(|| operands.next())
                .map_or(".", String::as_str);
            let folder = path
                .rfind(['/', '\\'])
                .filter(|_| lists("rename-item rni ren", name));
            paths.push(format!(
                "{}{target}",
                &path[..folder.map_or(0, |end| end + 1)]
            ));
        }
        _ => {}
    }
    paths
}
