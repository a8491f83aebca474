"""Each reader gives all the prose and nothing else, and its notes count what it left out."""

import io
import zipfile

import pytest

from wordlens.model.text.documents import TextFile
from wordlens.model.text.readers import read_files
from wordlens.model.text.sentences import split_document
from wordlens.model.text.tokens import words_of
from wordlens.model.training.preparation import preview_documents

from ...fixtures import text_files
from ...fixtures.samples import designed_text
from ...fixtures.text_files import WORD_SPACE

LINES = designed_text(sentences=60, end=".\n").splitlines()
PROSE = words_of(" ".join(LINES))
MENUS = "menus and other text outside the article"
SITE = (
    '<!doctype html><div class="cookies" style="display: none"><p>We store cookies here.</p></div>'
    '<div class="menu"><a href="/">Home</a><a href="/news">News</a></div>'
    '<main>{}</main><div id="footer">Privacy Imprint</div>'
)


def each(form, lines=LINES):
    return "".join(map(form.format, lines))


def read(name, content, keep_all=False):
    """Its words, and how many of each kind were left out."""
    data = content.encode() if isinstance(content, str) else content
    [document] = read_files([TextFile(name, data, keep_all=keep_all)])
    words = words_of(" ".join(split_document(document)[0]))
    return words, {part.what: part.words for part in preview_documents([document]).left_out}


@pytest.mark.parametrize(
    "article",
    [
        each("<p>{}</p>"),
        each("<p>{}"),
        each("{}<br>"),
        "".join(
            f'<article class="post-{number} post"><p>{post}</p></article>'
            for number, post in enumerate([" ".join(LINES[:9]), *LINES[9:]])
        ),
        f"{each('<p>{}</p>', LINES[:30])}<ul>{each('<li><span>{}</span></li>', LINES[30:])}</ul>",
        f"<table>{each('<tr><td>{}')}</table>",
    ],
    ids=["paragraphs", "unclosed", "line breaks", "many posts", "a list", "a table"],
)
def test_a_web_page_gives_its_article_and_counts_the_rest(article):
    assert read("a.html", SITE.format(article)) == (PROSE, {"hidden text": 4, MENUS: 4})


@pytest.mark.parametrize("form", ["<font>{}<br>", "<div>{}</i>", "<p><sup>{}", "<p>{}</p>"])
def test_a_web_page_keeps_repeated_paragraphs_and_what_follows_unclosed_tags(form):
    assert read("a.html", f"<html>{each(form) * 12}") == (PROSE * 12, {})


@pytest.mark.parametrize("tag", ["svg", "math", "template", "noscript", "div hidden"])
def test_what_an_unclosed_tag_hides_is_counted(tag):
    _, left_out = read("a.html", f"<html><p>It begins.</p><{tag}>{each('<p>{}</p>')}")
    assert list(left_out.values()) == [len(PROSE)]


def test_an_article_is_found_inside_an_element_that_is_never_closed():
    page = f"<html><nav><p>{' '.join(LINES)}</p>"
    assert read("a.html", page) == (PROSE, {})


def test_a_web_page_from_project_gutenberg_gives_the_book_alone():
    marker = '<div id="pg-{0}"><span>*** {0} OF THE PROJECT GUTENBERG EBOOK A TALE ***</span></div>'
    terms = each("<p>Section {} lets anyone copy this book, and give it away.</p>", range(40))
    page = (
        f'<html><section class="pg-boilerplate">{terms}{marker.format("START")}</section>'
        f'<div class="chapter">{each("<p>{}</p>")}</div>'
        f'<section class="pg-boilerplate">{marker.format("END")}{terms}</section>'
    )
    assert read("a.html", page)[0] == PROSE


@pytest.mark.parametrize(
    "between",
    ["~~~", "~~~~~~", "```", "<script>", "<!--", "<style>", "<textarea>", "<nav>", "<pre><code>"],
)
@pytest.mark.parametrize("gap", ["\n\n", " "])
def test_markdown_hides_no_prose_behind_a_mark_that_is_never_closed(between, gap):
    scenes = (
        [LINES[:20], LINES[20:40], LINES[40:]] if "`" not in between else [LINES[:9], LINES[9:]]
    )
    text = f"{gap}{between}{gap}".join(each("{}\n\n", scene).strip() for scene in scenes)
    assert read("a.md", text) == (PROSE, {})


def test_markdown_leaves_out_code_and_its_own_html():
    text = (
        "---\ntitle: A tale\n---\n<style>\np { color: red }\n</style>\n\n<!-- do\n\nlater -->\n\n"
        "```\n<!-- os\n```\n\n~~~ {.python .x}\nimport re\n~~~\n\n- \n  ```js\n  let x\n  ```\n\n"
        '<div align="center"><img src="a.png" alt="A logo"></div>\n\n'
    )
    assert read("a.md", text + each("{}\n\n")) == (PROSE, {"front matter": 3, "code": 6})


def test_markdown_keeps_deep_lists_and_words_in_angle_brackets():
    text = "".join(f"{'  ' * depth}- <{line[:-1]}>\n" for depth, line in enumerate(LINES[:15]))
    assert read("a.md", f"{text}\n<I can hear you>")[0] == words_of(f"{text} I can hear you")


def test_a_blank_line_inside_a_cue_loses_nothing():
    assert read("a.srt", text_files.srt(line.replace(" ", "\n\n", 1) for line in LINES))[0] == PROSE


def cues(texts):
    return "WEBVTT\n\n" + each("00:01.000 --> 00:02.000\n{}\n\n", texts)


def rolling(height):
    return ["\n".join(LINES[max(end - height, 0) : end]) for end in range(1, len(LINES) + 1)]


@pytest.mark.parametrize(
    "texts",
    [
        rolling(2),
        rolling(3),
        [cue for both, line in zip(rolling(2), LINES, strict=True) for cue in (both, line)],
        [" ".join(line.split()[:end]) for line in LINES for end in (2, 4, None)],
    ],
    ids=["two lines", "three lines", "with a pause", "word by word"],
)
def test_rolling_captions_give_each_word_once(texts):
    repeats = len(words_of(" ".join(texts))) - len(PROSE)
    assert read("a.vtt", cues(texts)) == (PROSE, {"repeated captions": repeats})


def test_ordinary_subtitles_keep_a_line_said_twice_and_a_colon_in_a_sentence():
    said = ["No.", "No.", "Listen: it is late.", "HERE IS THE THING: NO.", *LINES]
    assert read("a.vtt", cues(said)) == (words_of(" ".join(said)), {})


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["Ann Lee: ", "Dr. bo (he/him): "] * 29 + ["iPad 2: ", ""], 29 * 5 + 2),
        (["- ANN: ", ">> BO:\n", *[""] * 58], 4),
    ],
    ids=["a meeting", "a film"],
)
def test_the_names_of_speakers_are_not_words(names, words):
    texts = ["[Music]", *(name + line for name, line in zip(names, LINES, strict=True))]
    left_out = {"speakers’ names": words, "sounds in brackets": 1}
    assert read("a.vtt", cues(texts)) == (PROSE, left_out)


def changed(data, changes, more=None):
    """A zip with some of its text replaced."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes.items():
        assert any(old.encode() in content for content in files.values())
        files = {name: files[name].replace(old.encode(), new.encode()) for name in files}
    return text_files.zipped(files | (more or {}))


WORD = text_files.word(LINES)


@pytest.mark.parametrize(
    "changes",
    [
        {WORD_SPACE: "http://purl.oclc.org/ooxml/wordprocessingml/main"},
        {"wordprocessingml.document.main": "ms-word.document.macroEnabled.main"},
        {'Target="header1.xml"': 'Target="#_Toc1"'},
        {"</w:t></w:r><w:r><w:rPr><w:i/>": "</w:t></w:r></w:p><w:p><w:r><w:rPr><w:i/>"},
        {"<w:p>": '<w:p><w:fldSimple w:instr="REF a">', "</w:p>": "</w:fldSimple></w:p>"},
        {"e Bär": 'e</w:t><w:br w:type="page"/><w:t>Bär', "e Hund": "e</w:t><w:cr/><w:t>Hund"},
        {"<w:body>": "<w:body><w:p><w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p>"},
    ],
    ids=[
        "strict",
        "with macros",
        "a link to a bookmark",
        "drop caps",
        "fields",
        "breaks",
        "a tracked deletion",
    ],
)
def test_a_word_file_gives_its_prose_however_it_was_saved(changes):
    assert read("a.docx", changed(WORD, changes)) == (PROSE, {})


def test_the_footnotes_of_a_word_file_are_counted():
    mark = {"<w:body>": '<w:body><w:p><w:r><w:footnoteReference w:id="2"/></w:r></w:p>'}
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>See the map.</w:t></w:r></w:p></w:footnote>'
    notes = {"word/footnotes.xml": f'<w:footnotes xmlns:w="{WORD_SPACE}">{note}</w:footnotes>'}
    assert read("a.docx", changed(WORD, mark, notes)) == (
        PROSE,
        {"footnote marks": 1, "footnotes": 3},
    )


def epub_of(body):
    picture = {
        "<manifest>": '<manifest><item id="cover" href="a.png" media-type="image/png"/>',
        "<spine>": '<spine><itemref idref="cover"/>',
    }
    page = f'<?xml version="1.0"?><html><head><title/><script src="a.js"/></head><body>{body}'
    files = {"book/a.png": b"\x89PNG", "book/a.xhtml": page, "book/text/z z.xhtml": ""}
    return changed(text_files.epub(LINES), picture, files)


@pytest.mark.parametrize(
    ("mark", "what"),
    [
        ('<a epub:type="noteref" href="#n">a</a>', "footnote marks"),
        ('<span epub:type="pagebreak">xii</span>', "page numbers"),
        ('<span role="doc-pagebreak">xii</span>', "page numbers"),
        ('<span class="pagenum grey">xii</span>', "page numbers"),
        ('<aside epub:type="footnote"><p>Ibid</p></aside>', "footnotes"),
    ],
)
def test_the_marks_in_an_epub_do_not_join_its_words(mark, what):
    body = each("<p>{}</p>", (line.replace(" ", f"{mark} ", 1) for line in LINES))
    assert read("a.epub", epub_of(body)) == (PROSE, {what: len(LINES)})


@pytest.mark.parametrize(
    "form",
    [
        '<p><img src="a.png" alt="{}"/>{}</p>',
        '<p><img src="a.png" alt="Drop cap {}"/>{}</p>',
        '<div class="initial">“{}</div>\n  <p>{}</p>',
    ],
)
def test_a_drop_cap_joins_its_word(form):
    body = "".join(form.format(line[0], line[1:]) for line in LINES)
    assert read("a.epub", epub_of(body)) == (PROSE, {})


def test_a_letter_that_is_a_word_or_a_heading_is_no_drop_cap():
    text = "I\nwent as I was.\nA\naardvarks dig holes.\nV\nThe end came.\nT\nHE END came."
    expected = "i went as i was a aardvarks dig holes v the end came the end came"
    assert read("a.txt", text)[0] == expected.split()


def test_all_that_was_left_out_can_be_kept():
    words, _ = read("a.html", SITE.format(each("<p>{}</p>")), keep_all=True)
    assert words == [*words_of("We store cookies here Home News"), *PROSE, "privacy", "imprint"]


def test_only_the_preview_quotes_what_was_left_out():
    [document] = read_files([TextFile("a.txt", text_files.chat(LINES))])
    note = "Left out 300 words of times and senders at the start of lines in “a.txt”"
    assert f"{note}, such as “[3/1/24, 9:05 PM] Ann Lee:”." in preview_documents([document]).notes
    assert f"{note}." in split_document(document)[1]
