"""Every `console` and `pycon` block of the manual is run, and must print what it shows.

In a page, a block that follows `<!-- file: NAME -->` is first saved under that name. A line of
`...` stands for any lines.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```", re.M | re.S)
RUNNABLE = [page for page in PAGES if re.search("```(console|pycon)", page.read_text("utf-8"))]


def shows(printed, shown):
    lines = [
        "(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines()
    ]
    return re.fullmatch("".join(lines), printed)


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples(page, cli):
    names = {}
    for file, language, body in BLOCK.findall(page.read_text("utf-8")):
        if file:
            Path(file).write_text(body, "utf-8")
        elif language == "pycon":
            examples = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(examples, clear_globs=False).failed
            names = examples.globs
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.M):
                program, *arguments = shlex.split(command)
                code, out, err = cli.run(*arguments)
                assert (program, code) == ("oddsmith", 2 if shown.startswith("Error") else 0), err
                printed = err if code else out
                assert shows(printed, shown.rstrip("\n")), f"{command}\n{printed}"


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_the_tutorial_shows_the_example_files(example):
    assert example.read_text("utf-8") in (ROOT / "docs/house-rules.md").read_text("utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not heading or heading in anchors(target), f"{file}#{heading}"
