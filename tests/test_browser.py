"""An empty list of violations means something only if a faulty page gives a full one."""

from tests.browser import chromium, new_page, violations  # noqa: F401

STRICT = """<!DOCTYPE html><html lang="en"><title>A page</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><main>{}</main></html>"""


def test_axe_finds_a_fault_under_a_strict_policy(new_page):  # noqa: F811
    page = new_page()
    page.set_content(STRICT.format("<input name='1a'>"))
    assert [each.split()[0] for each in violations(page)] == ["label"]
    page.set_content(STRICT.format("<label>1a <input name='1a'></label>"))
    assert violations(page) == []
