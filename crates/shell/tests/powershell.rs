//! PowerShell lines mean what their POSIX twins do.

use ctx_shell::{Command, Dialect, Effect, Git, Signs, Verdict, parse, parse_as, verdicts};
use ctx_text::Clean;

fn commands(line: &str) -> Vec<Command> {
    let commands = parse_as(&Clean::new(line), "C:/kiln", Dialect::PowerShell);
    assert!(!commands.is_empty(), "{line} does not parse");
    commands
}

#[test]
fn looks_change_nothing() {
    for line in [
        r"Get-Content -Raw docs\firing.md",
        "gci -Recurse -File src | ? { $_.Length -gt 9 } | select FullName,Length",
        "rg -n cone src 2>$null | Select-Object -First 20",
        "$lines = Get-Content kiln.py; $lines[10..20]",
        "if (Test-Path kiln.py) { Get-Content kiln.py } else { Write-Host 'none' }",
        "git log --format=\"%h %s\" HEAD~3..HEAD -- src/kiln.py",
        "gi kiln.py | select Name,@{ n='KB'; e={ $_.Length/1KB } }",
        "rg heat=\"6; del a.py; 7\" -g'*.py'",
        "(gc kiln.py) -join','",
        "Remove-Item kiln.py -WhatIf",
        "Invoke-RestMethod http://localhost:8000/heat",
    ] {
        for command in commands(line) {
            assert!(
                matches!(command.effect, Effect::Look | Effect::Scenery),
                "{line}: {command:?}"
            );
        }
    }
}

#[test]
fn written_files_follow_the_line() {
    for (line, expected) in [
        (
            "(Get-Content a.py) -replace '0', '9' | Set-Content -Encoding UTF8 a.py",
            &["a.py"][..],
        ),
        (
            "Set-Content -Value x -LiteralPath 'my notes.md'",
            &["my notes.md"],
        ),
        ("Add-Content a.py 'b.py'", &["a.py"]),
        (
            "@'\nHEAT = 7\n'@ | Out-File src\\a.py -Encoding utf8",
            &["src/a.py"],
        ),
        ("'x' > a.py; echo y >> b.py", &["a.py", "b.py"]),
        (
            r"$p = 'src\a.py'; [IO.File]::WriteAllText($p, $text)",
            &["src/a.py"],
        ),
        (
            "Remove-Item -Force a.py, b.py -ErrorAction SilentlyContinue",
            &["a.py", "b.py"],
        ),
        ("Copy-Item -Destination b.py -Path a.py", &["b.py"]),
        (r"Rename-Item src\a.py b.py", &["src/a.py", "src/b.py"]),
        (
            "Push-Location web; ni a.js; Pop-Location; ni b.js",
            &["web/a.js", "b.js"],
        ),
        (r"Set-Location -Path C:\kiln\api; del a.py", &["api/a.py"]),
    ] {
        let writes: Vec<_> = commands(line)
            .into_iter()
            .flat_map(|it| it.writes)
            .collect();
        let expected: Vec<_> = expected
            .iter()
            .map(|path| format!("C:/kiln/{path}"))
            .collect();
        assert_eq!(writes, expected, "{line}");
    }
}

#[test]
fn a_commits_subject_is_found_however_it_is_given() {
    for line in [
        "git commit -q -m @'\nDon't overfire\n\nWhy.\n'@",
        "git commit -m \"Don't overfire`n`nWhy.\"",
        "git.exe commit -m 'Don''t overfire'",
        "$message = @\"\nDon't overfire\n\"@\ngit commit -m $message",
        "@'\nDon't overfire\n'@ | git commit -F -",
        "git add -A; if ($?) { git commit -m \"Don't overfire\" }",
    ] {
        let expected = Git::Commit {
            subject: Some("Don't overfire".to_owned()),
            amends: false,
        };
        assert_eq!(
            commands(line).pop().unwrap().effect,
            Effect::Git(expected),
            "{line}"
        );
    }
}

fn verdict(line: &str, succeeded: bool, output: &str) -> Option<Verdict> {
    let commands = commands(line);
    let verdicts = verdicts(&commands, succeeded, &Signs::of(output));
    let place = commands.iter().position(|it| it.check().is_some())?;
    Some(verdicts[place])
}

#[test]
fn the_status_speaks_for_each_spelling_of_a_check() {
    for line in [
        "py -3 -m pytest",
        r"& .\.venv\Scripts\python.exe -m pytest",
        r"& 'C:\Program Files\Python\python.exe' -m pytest 2>&1",
        r".venv\Scripts\pytest.exe tests\test_kiln.py::test_peak",
        "$env:CI = '1'; npm.cmd test -- --watch=false",
        "cmd /c npm test",
        "cmd /c \"cd /d web && npm test\"",
        r".\gradlew.bat :app:test",
        r"powershell -NoProfile -ExecutionPolicy Bypass -File .\scripts\test.ps1",
        "go test ./... -run 'TestA|TestB'",
        "dotnet test `\n  --no-build",
        "./gradlew test -Dkiln.cone=6 2>&1",
        "Invoke-Pester -Path tests",
        "pytest; exit $LASTEXITCODE",
        "pytest; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }; Write-Host done",
    ] {
        assert_eq!(verdict(line, true, ""), Some(Verdict::Passed), "{line}");
        assert_eq!(verdict(line, false, ""), Some(Verdict::Failed), "{line}");
    }
}

#[test]
fn a_hidden_status_leaves_it_to_the_output() {
    for line in [
        "pytest 2>&1 | Select-Object -Last 5",
        "pytest; Write-Host done",
        "pytest; exit 0",
        "try { pytest } finally { Pop-Location }",
    ] {
        assert_eq!(verdict(line, true, ""), Some(Verdict::Unclear), "{line}");
        assert_eq!(
            verdict(line, true, "1 failed in 0.1s"),
            Some(Verdict::Failed),
            "{line}"
        );
    }
    let noise = "+ FullyQualifiedErrorId : NativeCommandError\ntest result: ok. 9 passed; 0 failed";
    assert_eq!(
        verdict("cargo test 2>&1", false, noise),
        Some(Verdict::Passed)
    );
}

#[test]
fn the_host_tells_the_language_unless_the_line_does() {
    for (tool, folder, line, expected) in [
        ("PowerShell", "/kiln", "ls", Dialect::PowerShell),
        ("shell_command", "C:/kiln", "ls", Dialect::PowerShell),
        ("shell_command", "C:/kiln", "ls 2>/dev/null", Dialect::Posix),
        ("Bash", "C:/kiln", "ls", Dialect::Posix),
        ("shell_command", "/kiln", "ls", Dialect::Posix),
    ] {
        assert_eq!(
            Dialect::of(tool, folder, line),
            expected,
            "{tool} in {folder}"
        );
    }
    let writes = |line: &str| parse(&Clean::new(line), "/kiln").pop().unwrap().writes;
    assert_eq!(writes(r"Set-Content src\a.py x"), ["/kiln/src/a.py"]);
    assert_eq!(
        writes("cat > a.ps1 <<EOF\nRemove-Item b\nEOF"),
        ["/kiln/a.ps1"]
    );
}
