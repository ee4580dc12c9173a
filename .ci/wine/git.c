/*
 * The git.exe that the tests call under Wine. It has the host's git do the work, through git.sh.
 * Wine can start a program of the host but can neither wait for it nor give it a pipe, so the
 * output and the exit code come back in files. SCRATCH is the folder for those, and holds git.sh.
 */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

/* Wine soon uses a process's id again, so the time is part of the files' names. */
static char stem[MAX_PATH];

static FILE *open_result(const char *kind) {
    char path[MAX_PATH];
    snprintf(path, sizeof path, "Z:%s.%s", stem, kind);
    /* D deletes the file when it is closed. */
    return fopen(path, "rbD");
}

static void pass_on(const char *kind, FILE *to) {
    FILE *from = open_result(kind);
    _setmode(_fileno(to), _O_BINARY);
    for (int byte; from && (byte = getc(from)) != EOF;) putc(byte, to);
}

int main(void) {
    static wchar_t line[32768];
    snprintf(stem, sizeof stem, "%s/git-%lu-%lu", SCRATCH, GetCurrentProcessId(), GetTickCount());
    _snwprintf(line, 32767, L"sh \"%hs/git.sh\" \"%hs\" %ls", SCRATCH, stem, GetCommandLineW());
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process;
    if (!CreateProcessW(L"Z:\\bin\\sh", line, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &process)) return 127;

    FILE *result;
    for (int waited = 0; !(result = open_result("code")); waited += 5) {
        if (waited > 20000) return 127;
        Sleep(5);
    }
    int code = 127;
    fscanf(result, "%d", &code);
    pass_on("out", stdout);
    pass_on("err", stderr);
    return code;
}
