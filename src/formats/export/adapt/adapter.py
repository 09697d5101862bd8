"""Lets the program in SOURCES run unchanged on a judge that calls it in another way.

The adapter runs it with the arguments that it expects, and rewords its verdict when it ends.
"""

from __future__ import annotations

import atexit
import builtins
import fcntl
import importlib.abc
import importlib.machinery
import io
import marshal
import math
import os
import re
import shutil
import sys
import tempfile
import threading
import traceback
import types
import zlib
from contextlib import suppress
from typing import IO, Any, NoReturn

# CALLS has the full points, the arguments and, for a judge that shows none, the answer. A key is
# a group, or the size and CRC-32 of an input. The empty key is for all other cases.
# SETTINGS
ROLE: str = "checker"
PROTOCOL: str = "testlib"
JUDGE: str = "kattis"
IS_TESTLIB: bool = False
CHECKER_FOLLOWS: bool = False
KEYS_ARE_INPUTS: bool = False
CALLS: dict[str, tuple[float, list[str], str]] = {}
SOURCES: dict[str, str] = {}
# END OF SETTINGS

NO_VERDICT = math.nan
F_SETPIPE_SZ = 1031
# Polygon2DOMjudge takes a package to a judge that passes a folder.
IS_CONVERTED = JUDGE == "polygon" and any(map(os.path.isdir, sys.argv[3:4]))
ON_KATTIS, ON_DMOJ = JUDGE.startswith("kattis") or IS_CONVERTED, JUDGE.startswith("dmoj")
IS_MANAGER = JUDGE == "cms" and ROLE == "interactor"
# From 1, or 0 if this is no problem of several passes on Hydro.
HYDRO_PASS = int(os.environ.get("HYDRO_MULTI_PASS", "0")) if JUDGE == "hydro" else 0
given, real_stderr, real_open, leave = sys.argv[:], os.dup(2), open, os._exit
# Elsewhere, a copy would keep the solution from seeing that an interactor has closed its output.
real_stdout = os.dup(1) if JUDGE == "cms" else 1


class Kept(io.BytesIO):
    """A file in memory, which can be read after it is closed."""

    def close(self) -> None:
        pass


class Captured(Kept):
    """Stands in for a standard stream, and takes what is written to its descriptor too."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self.descriptor = descriptor
        self.pipe, end = os.pipe()
        os.set_blocking(self.pipe, False)
        os.set_blocking(end, False)
        with suppress(OSError):
            fcntl.fcntl(end, F_SETPIPE_SZ, 1 << 20)
        os.dup2(end, descriptor)

    def fileno(self) -> int:
        return self.descriptor

    def write(self, content: Any) -> int:  # noqa: ANN401
        with suppress(BlockingIOError):
            super().write(os.read(self.pipe, 1 << 20))
        return super().write(content)

    def text(self) -> str:
        self.write(b"")
        return self.getvalue().decode(errors="replace")


def original(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


class Modules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> importlib.machinery.ModuleSpec | None:
        path = name.replace(".", "/")
        is_package = any(known.startswith(path + "/") for known in SOURCES)
        is_ours = is_package or path in SOURCES
        return importlib.machinery.ModuleSpec(name, self, is_package=is_package) if is_ours else None

    def exec_module(self, module: types.ModuleType) -> None:
        path = module.__name__.replace(".", "/") + ("/__init__" if hasattr(module, "__path__") else "")
        module.__file__ = os.path.join(os.path.dirname(given[0]), path + ".py") if "/" in path else given[0]
        source = original(SOURCES.get(path, ""))
        exec(compile(source, module.__name__, "exec", dont_inherit=True), vars(module))


stdout = Captured(1) if ROLE == "checker" else None
stderr = Captured(2)
has_crashed = False
in_memory: dict[str, Kept] = {}
written: list[IO[Any]] = []


def watched_open(file: str, mode: str = "r", *more: Any, **options: Any) -> IO[Any]:  # noqa: ANN401
    """Notes files, to flush them. Where a checker may write no file, feedback stays in memory."""
    if "r" in mode:
        return real_open(file, mode, *more, **options)
    if ON_DMOJ and str(file).startswith(folder):
        kept = in_memory.setdefault(os.path.basename(file), Kept())
        written.append(kept if "b" in mode else io.TextIOWrapper(kept, "utf-8"))
    else:
        written.append(real_open(file, mode, *more, **options))
    return written[-1]


def take_feedback(name: str) -> str:
    """Reads a feedback file, and removes it."""
    content = in_memory.get(name, Kept()).getvalue()
    if not ON_DMOJ:
        with suppress(FileNotFoundError), real_open(folder + name, "rb") as file:
            content = file.read()
            os.remove(folder + name)
    return content.decode(errors="replace")


def read_file(path: str) -> bytes:
    with real_open(path, "rb") as file:
        return file.read()


def write_file(path: str, content: bytes) -> None:
    with real_open(path, "wb") as file:
        file.write(content)


def number_of(word: str) -> float:
    return (
        float(word) if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", word) else math.nan
    )


def number_after(prefix: str, text: str) -> float:
    """The number that follows `prefix` at the start of the text, or NaN."""
    return number_of(re.split(r"[\s)]", text[len(prefix) :].lstrip())[0] if text.startswith(prefix) else "")


def share_of_points(points: float) -> float:
    if math.isnan(points):
        return NO_VERDICT
    return 1 if max_points == 0 or abs(points / max_points - 1) < 1e-6 else points / max_points


def partial_share(status: int, text: str) -> float:
    """testlib's _pc(N) exits with N, or with N + 50 if it is built with TESTSYS. NaN if this is none."""
    percent = number_after("partially correct (", text)
    return percent / 100 if status in (0, percent // 1 % 256, (percent // 1 + 50) % 256) else math.nan


def stated(numbers: list[float]) -> float:
    """The one number that the lines state. testlib's own line is the first, unless there was debugging."""
    found = {number for number in numbers if not math.isnan(number)}
    if IS_TESTLIB and not math.isnan(numbers[0]):
        return numbers[0]
    return found.pop() if len(found) == 1 else math.nan


def testlib_share(status: int, message: str) -> float:
    """The exit status decides, since the message may quote the output."""
    lines = message.split("\n")
    shares = [partial_share(status, line) for line in lines]
    opens_partial = not math.isnan(shares[0])
    is_partial = IS_TESTLIB and not all(map(math.isnan, shares))
    if status == 0:
        if opens_partial:
            return shares[0]
        if not is_partial or message.startswith("ok "):
            return 1
        if "\nok " in message:
            return NO_VERDICT
    elif status in (1, 2, 4, 8):
        if not is_partial or "\nwrong " in "\n" + message:
            return 0
    elif status in (3, 7) and not (IS_TESTLIB and opens_partial):
        if status == 3:
            return NO_VERDICT
        if "\npoints " not in "\n" + message:
            return share_of_points(number_after("", message))
        return share_of_points(stated([number_after("points ", line) for line in lines]))
    return NO_VERDICT if math.isnan(stated(shares)) else stated(shares)


def speaks_cms(printed: str) -> bool:
    """Such a checker exits with 0 whatever it thinks, unless it is only quoting a right output."""
    return 0 <= number_of(printed.split("\n")[0].strip()) <= 1 and any(
        read_file(path).strip() != printed.encode() for path in files[1:]
    )


def judgement(status: int, message: str) -> tuple[float, str]:
    """A share from 0 for wrong to 1 for right, and why. Any other is the program's own failure."""
    printed = stdout.text().strip() if stdout else ""
    if has_crashed:
        return NO_VERDICT, message
    if PROTOCOL == "cms":
        return share_of_points(number_after("", printed)) if status == 0 else NO_VERDICT, message
    if PROTOCOL == "kattis":
        points, share = take_feedback("score.txt"), take_feedback("score_multiplier.txt")
        message = take_feedback("judgemessage.txt") or message
        if status != 42:
            return 0 if status == 43 else NO_VERDICT, message
        return number_after("", share) if share else share_of_points(
            number_after("", points)
        ) if points else 1, message
    if status == 0 and speaks_cms(printed):
        return NO_VERDICT, "the checker answers as in the CMS protocol\n"
    return testlib_share(status, message), message + printed


def report_to_kattis(share: float, message: str) -> int:
    write_file(folder + "judgemessage.txt", message.encode())
    if share == 1 and CHECKER_FOLLOWS:
        return 0
    # The last flag is what the case is worth, or says that it has no score of its own.
    if JUDGE in ("kattis", "polygon") or share == 0 or given[-1] == "pass-fail":
        return 42 if share == 1 else 43
    if JUDGE == "kattis_multiplier":
        write_file(folder + "score_multiplier.txt", b"%.12g" % share)
    else:
        write_file(folder + "score.txt", b"%.12g" % (share * float(given[-1])))
    return 42


def report(share: float, message: str) -> tuple[int, str]:
    """Tells the judge, and gives the exit status and what goes to standard error."""
    if not 0 <= share <= 1:
        # To Hydro, a failure with a message is a wrong answer.
        return 3, "" if JUDGE == "hydro" else "FAIL " + message
    if ON_KATTIS:
        return report_to_kattis(share, message), ""
    if JUDGE == "cms":
        os.write(real_stdout, b"%.12g\n" % share)
        return 0, f"translate:{'success' if share == 1 else 'wrong' if share == 0 else 'partial'}\n"
    # Hydro obeys these in a message.
    message = message.replace("status(", "status[").replace("score(", "score[")
    if share in (0, 1) or JUDGE == "dmoj":
        return (0, "ok " + message) if share == 1 else (1, "wrong answer " + message)
    if ON_DMOJ:
        return 7, f"partial {round(share * 1e9)}/1000000000\n{message}"
    if JUDGE == "polygon":
        return 7, f"points {share * 100:.12g} {message}"
    # Hydro rounds down, and 0.29 * 100 is less than 29 in binary.
    return 7, f"points {share + 1e-11 if share * 1024 % 1 else share:.12g} {message}"


def pack_next_pass() -> bool:
    """Hydro shows state.txt to the solution too, so the feedback folder goes into the next input."""
    if not HYDRO_PASS or not os.path.exists(folder + "nextpass.in"):
        return False
    names = [name for name in os.listdir(folder) if os.path.isfile(folder + name) and name != ".pass.in"]
    write_file("nextpass.in", marshal.dumps({name: read_file(folder + name) for name in names}))
    return True


def unpack_pass(path: str) -> str:
    """Gives the path of this pass's input."""
    for name, content in marshal.loads(read_file(path)).items():
        write_file(folder + (".pass.in" if name == "nextpass.in" else name), content)
    return folder + ".pass.in"


def finish(status: int) -> NoReturn:
    for file in [*written, sys.stdout, sys.stderr]:
        with suppress(OSError, ValueError):
            file.flush()
    status, message = status & 255, stderr.text()
    if ROLE == "validator":
        valid = (status == 0 and PROTOCOL != "kattis") or (status == 42 and PROTOCOL != "testlib")
        accept, refuse = (0, 3) if JUDGE == "polygon" else (42, 43)
        status = accept if valid and not has_crashed else refuse
    else:
        goes_on = status == 42 and not has_crashed and pack_next_pass()
        status, message = report(1, message) if goes_on else report(*judgement(status, message))
        if ON_KATTIS and ROLE == "checker":
            with suppress(FileNotFoundError):
                os.remove(folder + "output")
        elif not ON_KATTIS and not ON_DMOJ and PROTOCOL == "kattis":
            shutil.rmtree(folder)
        # CMS shows this file to a contestant who tests a program.
        if carried_answer:
            write_file("output.txt", b"")
    os.write(real_stderr, message[:10_000].encode())
    leave(status)


def choose_folder() -> str:
    if ON_KATTIS:
        return os.path.join(given[3], "")
    return tempfile.mkdtemp() + "/" if not ON_DMOJ and PROTOCOL == "kattis" else "/feedback/"


def choose_key() -> str:
    if KEYS_ARE_INPUTS:
        content = read_file("input.txt" if IS_MANAGER else given[1])
        return f"{len(content)}-{zlib.crc32(content)}"
    return given[given.index("--group") + 1] if "--group" in given else ""


def redirect(stream: int, path: str, mode: int) -> None:
    file = os.open(path, mode)
    os.dup2(file, stream)
    os.close(file)


def connect_files() -> list[str]:
    """Connects the streams, and gives the three paths that the program expects."""
    if IS_MANAGER:
        # The solution opens its ends in this order too.
        redirect(1, given[2], os.O_WRONLY)
        redirect(0, given[1], os.O_RDONLY)
        # The old stream still takes itself for a file, in which it could seek.
        sys.stdin = real_open(0, closefd=False)
        source, output, answer = "input.txt", os.devnull, os.devnull
        if carried_answer:
            # It is the one file that a manager may write.
            answer = "output.txt"
            write_file(answer, original(carried_answer))
    elif ON_KATTIS:
        source, output, answer = given[1], folder + "output", given[2]
        if ROLE == "checker" and PROTOCOL != "kattis":
            write_file(output, sys.stdin.buffer.read())
    else:
        source, output, answer = (given[place] for place in ((1, 3, 2) if JUDGE == "cms" else (1, 2, 3)))
        if ROLE == "checker" and PROTOCOL == "kattis":
            redirect(0, output, os.O_RDONLY)
    if HYDRO_PASS > 1:
        source = unpack_pass(source)
    if PROTOCOL == "testlib":
        return [source, output, answer]
    return [source, answer, folder if PROTOCOL == "kattis" else output]


def note_crash(error: BaseException | None) -> None:
    global has_crashed
    if error is not None and not isinstance(error, SystemExit):
        traceback.print_exception(type(error), error, error.__traceback__)
        has_crashed = True


def run() -> int:
    """The program's exit status."""
    status = 0
    threading.excepthook = lambda event: note_crash(event.exc_value)
    try:
        sys.modules["__main__"] = types.ModuleType("__main__")
        Modules().exec_module(sys.modules["__main__"])
    except SystemExit as stop:
        if stop.code is not None and not isinstance(stop.code, int):
            print(stop.code, file=sys.stderr)
        status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException as error:
        note_crash(error)
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join()
    atexit._run_exitfuncs()
    return status


sys.stderr = io.TextIOWrapper(stderr, "utf-8", "replace", write_through=True)
if stdout:
    sys.stdout = io.TextIOWrapper(stdout, "utf-8", "replace", write_through=True)
try:
    max_points, arguments, carried_answer = CALLS.get(choose_key(), CALLS[""])
    folder = "" if ROLE == "validator" else choose_folder()
    files = [] if ROLE == "validator" else connect_files()
except (OSError, IndexError) as error:
    os.write(real_stderr, report(NO_VERDICT, f"the judge's call cannot be followed: {error}\n")[1].encode())
    leave(3)
sys.argv[1:] = files + arguments
sys.meta_path.insert(0, Modules())
vars(builtins)["open"] = vars(io)["open"] = watched_open
vars(os)["_exit"] = finish
finish(run())
