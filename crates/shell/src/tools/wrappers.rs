//! The programs that only start another: environments, containers, launchers and shells.

use super::{lists, runners, unversioned};
use crate::CheckKind;
use crate::syntax::Dialect;

#[derive(Debug)]
struct Wrapper {
    programs: &'static str,
    /// The subcommands that make it a wrapper, in order. `|` parts the spellings of one.
    verbs: &'static str,
    /// Its options that take a value.
    valued: &'static str,
    /// Those of them that name the folder in which the command runs.
    folder: &'static str,
    /// It has this many operands of its own, or at most this many if it has a `marker`.
    operands: usize,
    /// The command comes after one of these words, and there is none without.
    marker: &'static str,
    /// The command is a script in this language, and not a list of words.
    script: Option<Dialect>,
    /// The command sees other files than the session does.
    is_container: bool,
    /// How it starts `pytest -q`.
    #[cfg_attr(not(test), expect(dead_code))]
    sample: &'static str,
}

const fn wrapper(programs: &'static str, verbs: &'static str, sample: &'static str) -> Wrapper {
    Wrapper {
        programs,
        verbs,
        valued: "",
        folder: "",
        operands: 0,
        marker: "",
        script: None,
        is_container: false,
        sample,
    }
}

impl Wrapper {
    const fn valued(self, valued: &'static str) -> Self {
        Self { valued, ..self }
    }

    const fn folder(self, folder: &'static str) -> Self {
        Self { folder, ..self }
    }

    const fn operands(self, operands: usize) -> Self {
        Self { operands, ..self }
    }

    const fn after(self, marker: &'static str) -> Self {
        Self { marker, ..self }
    }

    const fn script(self, dialect: Dialect) -> Self {
        Self {
            script: Some(dialect),
            ..self
        }
    }

    const fn container(self) -> Self {
        Self {
            is_container: true,
            ..self
        }
    }
}

const DOCKER: &str = "-f --file -p --publish --project-name --project-directory --profile --env-file \
    -e --env -u --user -w --workdir -v --volume --mount --name --network --net --platform \
    --entrypoint --gpus -m --memory --cpus --add-host -l --label --index --context --shm-size";
const UV: &str = "--with --with-requirements --with-editable --from -p --python --extra --group \
    --only-group --package --project --env-file --index";
const POWERSHELL: &str = "-ExecutionPolicy -ep";
const ANY: usize = 16;

/// The first row that fits a command unwraps it.
#[rustfmt::skip]
const WRAPPERS: &[Wrapper] = &[
    wrapper("env", "", "env -u HOME CI=1 pytest -q").valued("-u --unset").folder("-C --chdir"),
    wrapper("sudo doas", "", "sudo -E -u ci pytest -q").valued("-u -g"),
    wrapper("nice ionice", "", "nice -n 10 pytest -q").valued("-n -c"),
    wrapper("time nohup exec command stdbuf unbuffer chronic caffeinate xcrun winpty", "", "time -p pytest -q").valued("-f -o --sdk"),
    wrapper("timeout gtimeout", "", "timeout -k 5 60 pytest -q").valued("-k -s --signal --kill-after").operands(1),
    wrapper("flock taskset", "", "flock /tmp/lock pytest -q").valued("-w").operands(1),
    wrapper("xvfb-run", "", "xvfb-run -a pytest -q").valued("-s -n"),
    wrapper("rtk", "test|err|proxy|summary", "rtk test pytest -q"),
    wrapper("rtk cross-env corepack fvm", "", "rtk pytest -q"),
    wrapper("dotenv dotenvx doppler op infisical aws-vault", "", "dotenv -e .env.test -- pytest -q").operands(ANY).after("--"),

    wrapper("python py pypy", "", "python3.12 -X dev -m pytest -q").valued("-X -W").after("-m"),
    wrapper("coverage", "run", "coverage run --source app -m pytest -q").valued("--source --rcfile").after("-m"),
    wrapper("uv", "run", "uv run --with pytest-cov --extra dev pytest -q").valued(UV).folder("--directory"),
    wrapper("uv", "tool run", "uv tool run pytest -q").valued(UV),
    wrapper("uvx", "", "uvx --from pytest==8.0 pytest -q").valued(UV),
    wrapper("poetry pipenv pipx", "run", "poetry run pytest -q").valued("--spec").folder("-C --directory"),
    wrapper("pdm hatch rye pixi devbox", "run", "pixi run -e dev pytest -q").valued("-e --environment"),
    wrapper("conda mamba micromamba", "run", "conda run --no-capture-output -n kiln pytest -q").valued("-n --name -p --prefix").folder("--cwd"),
    wrapper("npx bunx pnpx", "", "npx --yes -p tools pytest -q").valued("-p --package"),
    wrapper("npm pnpm yarn bun", "exec|dlx|x", "pnpm -s exec pytest -q").valued("--filter -F --workspace --package").folder("-C --dir --prefix --cwd"),
    wrapper("bundle composer asdf rbenv pyenv opam", "exec", "bundle exec pytest -q"),
    wrapper("rustup", "run", "rustup run nightly pytest -q").operands(1),
    wrapper("direnv", "exec", "direnv exec . pytest -q").operands(1),
    wrapper("mise", "exec|x", "mise exec python@3.12 -- pytest -q").operands(ANY).after("--"),
    wrapper("mise", "exec|x", "mise exec pytest -q"),
    wrapper("nix", "develop|shell", "nix develop .#ci --command pytest -q").operands(ANY).after("-c --command"),
    wrapper("devenv", "shell", "devenv shell -- pytest -q"),

    wrapper("sh bash zsh dash", "", "bash -eo pipefail -c 'pytest -q'").valued("-o -eo -euo").after("-c -lc -ec -ic -xc").script(Dialect::Posix),
    wrapper("pwsh powershell", "", "pwsh -NoProfile -Command 'pytest -q'").valued(POWERSHELL).after("-command -c").script(Dialect::PowerShell),
    wrapper("pwsh powershell", "", "powershell -ExecutionPolicy Bypass -File pytest -q").valued(POWERSHELL).after("-file -f"),
    // Its line is read as PowerShell, so batch syntax such as `%VAR%` is not understood.
    wrapper("cmd", "", "cmd.exe /d /C pytest -q").operands(ANY).after("/c //c").script(Dialect::PowerShell),
    wrapper("nix-shell", "", "nix-shell -p python3 --run 'pytest -q'").operands(ANY).after("--run --command").script(Dialect::Posix),

    wrapper("docker podman nerdctl", "compose exec|run", "docker compose -f ci.yml exec -T app pytest -q").valued(DOCKER).operands(1).container(),
    wrapper("docker podman nerdctl docker-compose podman-compose", "exec|run", "docker run --rm -v .:/app kiln:dev pytest -q").valued(DOCKER).operands(1).container(),
    wrapper("kubectl oc", "exec", "kubectl -n ci exec deploy/app -- pytest -q").valued("-n --namespace -c --context").operands(ANY).after("--").container(),
    wrapper("devcontainer ddev", "exec", "devcontainer exec --workspace-folder . pytest -q").valued("--workspace-folder").container(),
    wrapper("sail lando", "", "./vendor/bin/sail pytest -q").container(),
    wrapper("wsl", "", "wsl -d Ubuntu -- pytest -q").valued("-d --distribution -u --cd").container(),
];

/// A command without its wrappers.
#[derive(Debug, Default)]
pub(crate) struct Unwrapped {
    pub words: Vec<String>,
    /// The words are a script in this language.
    pub script: Option<Dialect>,
    /// The folders that the wrappers change to, in order.
    pub folders: Vec<String>,
    /// The words from the first container on, if the command runs in one.
    pub container: Option<Vec<String>>,
}

pub(crate) fn unwrap(mut words: Vec<String>) -> Unwrapped {
    let mut found = Unwrapped::default();
    while found.script.is_none() {
        let variables = words.iter().take_while(|word| is_assignment(word)).count();
        words.drain(..variables);
        let Some(program) = words.first_mut() else {
            break;
        };
        *program = program_name(program);
        let Some((wrapper, own)) = WRAPPERS
            .iter()
            .find_map(|it| Some((it, it.own_words(&words)?)))
        else {
            break;
        };
        if wrapper.is_container && found.container.is_none() {
            found.container = Some(words.clone());
        }
        found.folders.extend(own.folder);
        found.script = wrapper.script;
        words.drain(..own.length);
    }
    Unwrapped { words, ..found }
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=')
        .is_some_and(|(name, _)| !name.contains(['/', '\\', ' ']))
}

/// A program without its folder and its Windows ending. A project's script such as `bin/test`
/// keeps what tells it from the program of that name.
fn program_name(path: &str) -> String {
    let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = match file.rsplit_once('.') {
        Some((stem, ending)) if lists("exe cmd bat", &ending.to_lowercase()) => stem.to_lowercase(),
        _ => file.to_owned(),
    };
    let is_script = !name.contains('.')
        && !path.starts_with('/')
        && CheckKind::of_name(&name).is_some()
        && !runners::is_known(&name);
    if is_script { path.to_owned() } else { name }
}

/// The part of a command that belongs to its wrapper.
struct OwnWords {
    length: usize,
    folder: Option<String>,
}

impl Wrapper {
    /// `None` if `words` are not this wrapper with a command after it.
    fn own_words(&self, words: &[String]) -> Option<OwnWords> {
        let program = unversioned(words.first()?);
        if !lists(self.programs, program) {
            return None;
        }
        let mut verbs = self.verbs.split_whitespace().peekable();
        let mut operands = self.operands;
        let mut folder = None;
        let mut place = 1;
        loop {
            let word = words.get(place)?.as_str();
            let (option, joined) = word.split_once('=').unzip();
            let option = option.unwrap_or(word);
            if verbs.peek().is_none() && self.is_marker(word) {
                place += 1;
                break;
            } else if self.runs_nothing(program, word) {
                return None;
            } else if word.starts_with('-') {
                let names_folder = lists(self.folder, option);
                if joined.is_none() && (names_folder || lists(self.valued, option)) {
                    place += 1;
                }
                if names_folder {
                    folder = joined.map(str::to_owned).or(words.get(place).cloned());
                }
            } else if let Some(verb) = verbs.next() {
                verb.split('|').find(|spelling| *spelling == word)?;
            } else if operands > 0 {
                operands -= 1;
            } else if self.marker.is_empty() {
                break;
            } else {
                return None;
            }
            place += 1;
        }
        let command = words.get(place)?;
        // These also run the project's tasks, which go by the runner's name.
        let is_task = runners::is_known(program)
            && self.verbs == "run"
            && !self.is_container
            && !runners::is_known(command)
            && !command.contains(['.', '/'])
            && CheckKind::of_name(command).is_some();
        if is_task {
            return None;
        }
        Some(OwnWords {
            length: place,
            folder,
        })
    }

    fn is_marker(&self, word: &str) -> bool {
        let mut markers = self.marker.split_whitespace();
        markers.any(|marker| marker.eq_ignore_ascii_case(word))
    }

    /// Whether `option` makes the wrapper only describe the command, or leave it running.
    fn runs_nothing(&self, program: &str, option: &str) -> bool {
        let detaches = self.is_container && program != "wsl" && lists("-d --detach", option);
        detaches
            || lists("--help --version", option)
            || (program == "command" && lists("-v -V", option))
    }
}

#[cfg(test)]
mod tests {
    use ctx_text::Clean;

    use super::*;

    #[test]
    fn each_sample_runs_the_command_inside_it() {
        for wrapper in WRAPPERS {
            let commands = crate::parse(&Clean::new(wrapper.sample), "/p");
            let words: Vec<_> = commands.iter().map(|it| it.words.join(" ")).collect();
            assert_eq!(words, ["pytest -q"], "{}", wrapper.sample);
            assert!(commands[0].check().is_some(), "{}", wrapper.sample);
        }
    }
}
