"""A small class behind the application, and a client that fills in forms as a browser would."""

import io
import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import lxml.html
import pytest
from PIL import Image, ImageDraw

import grader
from grader.api.links import prepare_serving
from grader.web.app import create_app
from grader.web.site import Site
from tests.support import ROOT, key_answers, read_csv, run, write_csv, write_spec

LINE = """
    title: Fertiliser
    data: {x: 'sample(1, 20, 6)', y: 'round(10 + 2 * x + normal(0, 3, 6))'}
    text: 'Fit $y = \\beta_0 + \\beta_1 x$ to these plots. {{ table(x, y) }}'
    solve: {ols: y ~ x}
    ask:
      - xbar
      - b1
      - b0
      - {id: steep, prompt: 'Is the slope above 2?', choices: {'Yes': b1 > 2, 'No': else}}
      - id: why
        type: manual
        prompt: What does the slope say?
        points: 2
        answer: 'The yield rises by {{ b1 }} a kilogram.'
        rubric: {Gives the direction: 1, Gives the size: 1, No units: -0.5}
"""
LABELS = {"p.xbar": "1a", "p.b1": "1b", "p.b0": "1c", "p.steep": "1d"}
NAMES = ["Đặng Minh", "Lech Wałęsa", "Siobhán O’Brien", "Ida <b>Jørgensen</b>"]


def due(hours, **keys):
    return {"due": f"{datetime.now(UTC) + timedelta(hours=hours):%Y-%m-%d %H:%M}", "timezone": "UTC", **keys}


def photo(size=(600, 400), kind="JPEG"):
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).text((40, 40), "b1 = Sxy / Sxx", fill="navy", font_size=48)
    image.save(content := io.BytesIO(), kind)
    return content.getvalue()


class Class:
    def __init__(self, home, *problems, pdf=False, **keys):
        self.home, self.out = home, home / "hw"
        rows = [[f"s{n}", name, f"s{n}@example.edu", "AB"[n % 2 == 0]] for n, name in enumerate(NAMES, 1)]
        roster = write_csv(home / "roster.csv", [["student_id", "name", "email", "section"], *rows])
        grader.build(write_spec(home, *(problems or [LINE]), **keys), self.out, roster=roster, pdf=pdf)

    def links(self, address="http://localhost"):
        run("export", self.out, "--to", "links", "--out", self.home / "links.csv", "--address", address)
        return {row["student_id"]: row["link"] for row in read_csv(self.home / "links.csv")}

    def key(self, student):
        return {LABELS[name]: text for name, text in key_answers(self.out)[student].items() if name in LABELS}

    def marks(self, student):
        return {mark.label: mark for mark in grader.result(self.out, student).marks}


class Visitor:
    def __init__(self, app, address):
        self.client, self.address = app.test_client(), address
        self.open(address)

    def open(self, address=None):
        return self._seen(self.client.get(address or self.address, follow_redirects=True))

    def _seen(self, response):
        self.response, self.status = response, response.status_code
        self.page = lxml.html.fromstring(response.text, base_url=response.request.url)
        self.text = " ".join(self.page.text_content().split())
        return self

    def press(self, words, fields=None):
        """Sends the form of the button with these words, as it stands but for `fields`."""
        button = next(each for each in self.page.iter("button") if words in (each.get("aria-label"), each.text))
        form = next(button.iterancestors("form"))
        sent = {}
        for name, value in [*form.form_values(), (button.get("name"), button.get("value"))]:
            sent.setdefault(name, []).append(value)
        sent.pop(None, None)
        address = form.action or self.response.request.url
        return self._seen(self.client.post(address, data=sent | (fields or {}), follow_redirects=True))

    def follow(self, words):
        link = next(each for each in self.page.iter("a") if words in each.text_content())
        self.page.make_links_absolute()
        return self.open(link.get("href"))

    def hand_in(self, answers):
        return self.open().press("Check and hand in", answers).press("Hand in")

    def value(self, name):
        return next(each for each in self.page.iter("input", "textarea") if each.name == name).value.strip()

    def about(self, label):
        return " ".join(self.page.get_element_by_id(f"q{label}").text_content().split())


class Served(Class):
    def __init__(self, *arguments, **keys):
        super().__init__(*arguments, **keys)
        self.addresses = self.links()
        self.staff, address = prepare_serving(self.out)
        self.site = Site(self.out, address, is_public=False)
        self.app = create_app(self.site)
        self.app.testing = True

    def student(self, student):
        return Visitor(self.app, self.addresses[student])

    def desk(self, path="", link=None):
        visitor = Visitor(self.app, link or f"/staff/{self.staff.token}")
        return visitor.open(f"/desk/{path}") if path else visitor

    def marker(self, name, **share):
        page = self.desk("markers").press("Make their link", {"name": name, **share}).page
        return self.desk(link=page.xpath("//input[@aria-label=$name]/@value", name=f"The link of {name}")[0])


@pytest.fixture
def serve(tmp_path):
    made = []

    def served(*problems, **keys):
        made.append(Served(tmp_path, *problems, **keys))
        return made[-1]

    yield served
    for each in made:
        each.site.apart.close()


@contextmanager
def running(folder, *options):
    """The real command, on a free port of this computer. Gives the process, its address and the staff link."""
    command = [sys.executable, "-m", "grader", "serve", str(folder), "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            link = re.search(r"(http://\S+)/staff/\w+", process.stdout.readline())
            yield process, link[1], link[0]
        finally:
            process.terminate()
            process.communicate()
