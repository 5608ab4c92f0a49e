import re
import shutil
import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException, HTTPSConnection
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

import pytest

import grader
from grader.api.opening import open_assignment
from grader.render.web import mathml
from grader.store.connections import reusing_connections
from tests.browser import chromium, new_page  # noqa: F401
from tests.support import ROOT, run
from tests.web.conftest import Class, running


def test_every_desk_page_needs_the_token(serve):
    served = serve()
    client, student = served.app.test_client(), served.addresses["s1"].rpartition("/")[2]
    paths = [re.sub("<.*>", "1a", rule.rule) for rule in served.app.url_map.iter_rules() if "/desk" in rule.rule]
    assert len(paths) > 10
    assert {client.open(path, method=method).status_code for path in paths for method in ("GET", "POST")} == {403, 405}
    assert [client.get(path).status_code for path in (f"/staff/{student}", f"/s/{served.staff.token}", "/s/é")] == [
        404
    ] * 3


def test_a_replaced_link_opens_nothing_and_no_undo_brings_it_back(serve):
    served = serve()
    old = served.student("s1").hand_in({"1a": "7"})
    new = re.search(r"http\S+", run("relink", served.out, "s1"))[0]
    assert "never works again" in run("undo", served.out, status=1)
    assert (old.open().status, old.open(new).value("1a"), served.links()["s1"]) == (404, "7", new)


def test_links_are_mailed_once_each_to_their_own_student(serve, smtp, monkeypatch):
    served = serve()
    monkeypatch.setenv("GRADER_SMTP_PASSWORD", smtp.password)
    options = ["--host", smtp.host, "--port", smtp.port, "--user", smtp.user, "--from", "t@example.edu"]
    options += ["--per-minute", "100000", "--confirm"]
    run("send", served.out, "links", *options)
    run("relink", served.out, "s2")
    assert "Sent 1 letter, 3 sent before" in run("send", served.out, "links", *options)
    mailed = {to.partition("@")[0]: letter.get_content().split()[-1] for (to,), letter in smtp.received}
    assert mailed == served.links()


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://other.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_another_site_cannot_post(serve, headers):
    served = serve()
    student, desk = served.student("s1"), served.desk("release")
    form = {"action": "release", "form-token": desk.value("form-token")}
    assert (
        student.client.post(student.address, data={"action": "hand-in", "1a": "1"}, headers=headers).status_code == 403
    )
    assert desk.client.post("/desk/release", data=form, headers=headers).status_code == 403
    assert desk.client.post("/desk/release", data={"action": "release"}).status_code == 403
    assert len(grader.log(served.out)) == 1


def test_headers_hosts_and_cookies(serve):
    served = serve()
    client, path = served.app.test_client(), urlsplit(served.addresses["s1"]).path
    assert [client.get(path, headers={"Host": host}).status_code for host in ("other.example", "[::1]:80")] == [
        400,
        200,
    ]
    served.links("https://other.example/hw1")  # while it runs
    response = client.get(f"/hw1{path}", headers={"Host": "other.example"})
    assert (response.headers["Cache-Control"], response.headers["Referrer-Policy"]) == ("no-store", "same-origin")
    assert "Set-Cookie" not in response.headers
    assert '"/hw1/static/style.css"' in response.text
    cookie = client.get(f"/hw1/staff/{served.staff.token}", headers={"Host": "other.example"}).headers["Set-Cookie"]
    assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/hw1/desk"} <= set(cookie.split("; "))


def test_text_stays_text(serve):
    served, text = serve(), '"></textarea><script>alert(1)</script>{{ 7 * 7 }}$x$'
    student = served.student("s4").press("Check and hand in", {"1a": text, "1e": text})
    pages = [student.response.text, student.press("Hand in", {"as-it-is": "1a"}).response.text]
    pages += [served.desk(path).response.text for path in ("", "mark/1a", "mark/1e", "student?id=s4", "log?students")]
    assert not any(markup in page for page in pages for markup in ("<script>alert", "<b>Jø"))
    assert served.marks("s4")["1e"].submitted == text
    assert "<b" not in mathml(r"\text{<b>&#60;b}", False)
    assert "href" not in mathml(r"\href{http://other.example}{x}", False)


def test_one_students_flood_stops_only_them(serve):
    served = serve()
    student = served.student("s1")
    assert [student.client.get(f"{student.address}/file/none").status_code for _ in range(240)][-2:] == [404, 429]
    assert served.student("s2").status == 200


def test_a_long_command_keeps_no_student_waiting(serve):
    served = serve()
    with open_assignment(served.out) as command, command.folder.ledger_open_to_others():
        command.folder.write("results/any.txt", b"as printing does")
        handing_in = threading.Thread(target=lambda: served.student("s1").hand_in(served.key("s1")))
        handing_in.start()
        handing_in.join(30)
        assert grader.result(served.out, "s1").score == 4


def test_every_acknowledged_answer_survives_a_kill(tmp_path):
    course, acknowledged = Class(tmp_path, tries="unlimited"), []
    with running(course.out) as (process, address, _):
        assert urlsplit(address).hostname == "127.0.0.1"
        assert "is taken" in run("serve", course.out, "--port", urlsplit(address).port, status=1)

        def hand_in(student, link):
            with suppress(OSError, HTTPException):
                for number in range(1000, 1030):
                    urlopen(link, urlencode({"action": "hand-in", "1a": number}).encode(), timeout=30).read()
                    acknowledged.append((student, str(number)))
                    if len(acknowledged) >= 30:
                        process.kill()

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda pair: hand_in(*pair), course.links(address).items()))
    with open_assignment(course.out) as assignment:
        recorded = {(entry.student, entry.answers["1a"]) for entry in assignment.received()}
    assert len(acknowledged) >= 30
    assert set(acknowledged) <= recorded


@pytest.mark.skipif(not (shutil.which("nginx") and shutil.which("openssl")), reason="This needs nginx and openssl.")
def test_behind_https_as_the_manual_says(tmp_path, new_page):  # noqa: F811
    course = Class(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    making = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost"
    subprocess.run(["openssl", *making.split()], cwd=tmp_path, check=True, capture_output=True)
    public = f"https://localhost:{port}/hw1"
    with running(course.out, "--address", public) as (_, address, staff_link):
        block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "serving.md").read_text("utf-8"), re.DOTALL)[1]
        block = block.replace("443", f"127.0.0.1:{port}").replace("http://127.0.0.1:8000", address)
        scratch = " ".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        block = block.replace("/etc/ssl/stats/", f"{tmp_path}/")
        config = f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {scratch} {block} }}"
        (tmp_path / "nginx.conf").write_text(config)
        with subprocess.Popen(["nginx", "-p", tmp_path, "-e", "stderr", "-c", "nginx.conf"]) as proxy:
            try:
                _wait_for(port, tmp_path / "cert.pem")
                page = new_page(ignore_https_errors=True)
                page.goto(course.links(public)["s1"])
                page.fill("[name='1a']", course.key("s1")["1a"])
                for button in ("Check and hand in", "Hand in"):
                    page.get_by_role("button", name=button, exact=True).click()
                page.wait_for_url(f"{public}/s/*receipt*")
                page.goto(staff_link.replace(address, public))
                page.get_by_role("link", name="Release").click()
                page.get_by_role("button", name="Release the solutions").click()
                page.get_by_text("Solutions are released.").wait_for()
                assert [each["secure"] for each in page.context.cookies() if each["name"].startswith("desk")] == [True]
            finally:
                proxy.terminate()
    assert grader.result(course.out, "s1").score == 1


def _wait_for(port, certificate):
    for _ in range(100):
        with suppress(ConnectionError):
            return HTTPSConnection("localhost", port, context=ssl.create_default_context(cafile=certificate)).connect()
        time.sleep(0.1)
    return pytest.fail("nginx did not start")


def test_a_backup_that_is_restored_while_it_runs_is_the_one_written_to(serve):
    served = serve()
    store, backup = served.out / "assignment.db", served.out / "backups" / "assignment.db"
    with reusing_connections(store):
        student = served.student("s1").hand_in({"1a": "1"})
        shutil.copy(backup, served.home / "copy.db").replace(store)
        student.hand_in({"1b": "2"})
    assert [served.marks("s1")[label].submitted for label in ("1a", "1b")] == ["", "2"]
