"""A class hands in the baseline through `grader serve` on this computer, 50 at a time. Then the server is killed.

    python3 tools/dev.py serving [STUDENTS]

Requests are bounded by the class's size, and each by a time-out. It needs Linux, and pdflatex for the ratios.
"""

import csv
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

STUDENTS = int(sys.argv.pop()) if len(sys.argv) > 1 else 2000
from run import GRADER, HOMEWORK, answers, pdflatex_seconds, roster  # noqa: E402

import grader  # noqa: E402

AT_A_TIME = 50


def rows(name):
    with Path(name).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def ask(connection, path, form=None, **headers):
    kind = {"Content-Type": "application/x-www-form-urlencoded"} if form else {}
    connection.request("POST" if form else "GET", path, form and urlencode(form), kind | headers)
    response = connection.getresponse()
    text = response.read().decode()
    if response.status >= 400:
        sys.exit(f"{response.status} for {path}")
    return response, text


def visit(link, cells, is_whole):
    """A whole visit opens the page, has the answers read, hands them in and sees the verdicts."""
    address = urlsplit(link)
    connection, started = HTTPConnection(address.netloc, timeout=120), time.perf_counter()
    if is_whole:
        ask(connection, address.path)
        ask(connection, ask(connection, address.path, cells)[0].headers["Location"])
    receipt = ask(connection, address.path, {**cells, "action": "hand-in"})[0].headers["Location"]
    assert "receipt" in receipt
    if is_whole:
        ask(connection, receipt)
    connection.close()
    return time.perf_counter() - started


def time_the_desk(staff_link):
    address = urlsplit(staff_link)
    connection = HTTPConnection(address.netloc, timeout=120)
    cookie = ask(connection, address.path)[0].headers["Set-Cookie"].partition(";")[0]
    for name in ("", "", "review", "questions", "log", "report", "mark/1a"):
        started = time.perf_counter()
        page = ask(connection, f"/desk/{name}", Cookie=cookie)[1]
        print(f"desk/{name}: {time.perf_counter() - started:.2f} s")
    following, times = re.search(r'id="next" href="([^"]+)', page)[1], []
    for _ in range(20):
        started = time.perf_counter()
        page = ask(connection, following, Cookie=cookie)[1]
        form = dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', page))
        saved = ask(connection, "/desk/mark/1a", {**form, "points": "0.5"}, Cookie=cookie)[0]
        following = saved.headers["Location"]
        times.append(time.perf_counter() - started)
    print(f"saving a mark and opening the next answer: {statistics.median(times):.3f} s (median)")


def measure(folder, is_whole, baseline):
    grader.build(HOMEWORK, folder, roster=roster(STUDENTS), pdf=False)
    typed = {row.pop("student_id"): row for row in rows(answers(folder))}
    labels = grader.solve(folder).layout.labels
    with subprocess.Popen([*GRADER, "serve", folder, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            staff_link = re.search(r"(http\S+)/staff/\w+", server.stdout.readline())
            grader.export(folder, "links", f"{folder}-links.csv", address=staff_link[1])
            visits = [
                (row["link"], {labels[name]: text for name, text in typed[row["student_id"]].items()}, is_whole)
                for row in rows(f"{folder}-links.csv")
            ]
            started = time.perf_counter()
            with ThreadPoolExecutor(AT_A_TIME) as pool:
                waits = sorted(pool.map(lambda each: visit(*each), visits))
            rate = STUDENTS / (time.perf_counter() - started)
            if is_whole:
                time_the_desk(staff_link[0])
            peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) / 1024
        finally:
            server.kill()
    results = grader.grade(folder, pdf=False).students
    kept = sum({mark.question: mark.submitted for mark in each.marks} == typed[each.student.id] for each in results)
    print(
        f"{'whole visits' if is_whole else 'hand-ins alone'}: {rate:.0f} a second, "
        f"{f'{rate * baseline:.1f}' if baseline else '?'} in pdflatex's time for one student (must reach 5, aim 20); "
        f"longest {waits[-1]:.1f} s; peak {peak:.0f} MB (must stay under 400); {kept} of {STUDENTS} whole after kill -9"
    )


if __name__ == "__main__":
    seconds = pdflatex_seconds()
    print(f"pdflatex: {seconds} s a student")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        measure("alone", False, seconds)
        measure("whole", True, seconds)
        os.chdir(Path(__file__).parent)
