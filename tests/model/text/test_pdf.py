"""A PDF gives its words whole and in order, or says why it cannot."""

import unicodedata

import pytest

from wordlens.model.errors import InputError
from wordlens.model.text import pdf
from wordlens.model.text.documents import TextFile
from wordlens.model.text.readers import read_files
from wordlens.model.text.running_heads import PrintedLine, running_heads

from ...fixtures import pdf_files
from ...fixtures.pdf_files import bitmap_font, column, drawn, in_any_script, mapped_font

ENGLISH = "The old fisherman went down to the river before it was light."
CHAPTERS = ["Winter Voyage", "Summer Harvest", "Autumn Storm", "Spring Flood", "Midnight Feast"]
ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv"]


def read(data):
    [document] = read_files([TextFile("a.pdf", data)])
    return document


def left_out(document):
    return {part.what: part.words for part in document.left_out}


def prose(page):
    """Lines that no other page has."""
    return [
        f"then {'a' * (page + 1)} met {word} and" for word in ("us", "her", "him", "them", "me")
    ]


def body(page, first=None, last=None):
    lines = filter(None, [first, *prose(page), last])
    return [PrintedLine(text, 700 - 12 * at, 10) for at, text in enumerate(lines)]


def marked(pages):
    return [(number, line.text) for number, line in running_heads(pages)]


def test_heads_that_change_by_chapter_are_left_out_and_counted_but_its_title_stays():
    pages, kept = [], []
    for page in range(15):
        chapter, title = CHAPTERS[page // 3], []
        if page % 3 == 0:
            title = [chapter]
        top = column(title, y=740, size=16) if title else column([chapter], y=760)
        pages.append(column([str(page + 1)], y=40) + top + column(prose(page)))
        kept += title + prose(page)
    document = read(drawn(pages))
    assert document.text.splitlines() == kept
    assert left_out(document) == {"running heads": 20, "page numbers": 15}


@pytest.mark.parametrize("baseline", [760, 40], ids=["top", "bottom"])
@pytest.mark.parametrize(
    "head",
    [
        lambda page: CHAPTERS[page // 3] if page % 2 else "Ann Lee",
        lambda page: f"{CHAPTERS[page % 5]} {page + 7}" if page % 2 else f"{page + 7} Ann Lee",
        lambda page: f"{'Z' * (page + 1)} {ROMAN[page]}",
        lambda page: f"CHAPTER {page // 4 + 1}. THE STORM.",
        lambda page: f"- {ROMAN[page].upper()} -",
        lambda page: f"Page {page + 1} of 12",
    ],
    ids=["left and right", "numbered", "never twice", "full stop", "roman", "page n of m"],
)
def test_each_kind_of_running_head_is_found(head, baseline):
    pages = [[*body(page), PrintedLine(head(page), baseline, 10)] for page in range(12)]
    expected = {(page, head(page)) for page in range(12)}
    # Nothing shows that a title which stands on one page alone is a running head.
    assert set(marked(pages)) == expected - {(1, CHAPTERS[0]), (7, CHAPTERS[2])}


def test_a_head_in_small_type_is_found_even_if_it_stands_on_one_page():
    pages = [[PrintedLine(title, 760, 8), *body(page)] for page, title in enumerate(CHAPTERS)]
    assert marked(pages) == list(enumerate(CHAPTERS))


@pytest.mark.parametrize(
    "page_of",
    [
        lambda page: body(page, first="And the river ran on."),
        lambda page: body(page, first="and the river ran") + body(20, "and the river ran")[:1] * 2,
        lambda page: body(page, last="said she" if page in (2, 9) else None),
        lambda page: [PrintedLine(f"Sonnet {page + 1}", 740, 14), *body(page)],
        lambda page: (
            [PrintedLine(f"Chapter {page // 2 + 1}", 740, 10)] * (page % 2 == 0) + body(page)
        ),
        lambda page: [*body(page), PrintedLine(f"{page * 3} See {'b' * page}.", 40, 8)],
    ],
    ids=["a refrain", "one inside too", "by chance", "titles", "plain titles", "footnotes"],
)
def test_prose_at_the_edge_of_a_page_stays(page_of):
    assert marked([page_of(page) for page in range(12)]) == []


def test_accents_that_tex_draws_apart_are_put_on_their_letters():
    # Each accent is followed by a step back, and is raised or lowered where TeX would do that.
    words = {
        "Müller": "M{¨}uller",
        "déjà": "d{´}ej{`}a",
        "naïve": "na{¨}ıve",
        "hôtel": "h{ˆ}otel",
        "niño": "ni{˜}no",
        "façade": "fa{¸}cade",
        "Ça": "C<¸>a",
        "ÉTÉ": "^´ET^´E",
        "Škoda": "^ˇSkoda",
        "Żywiec": "^˙Zywiec",
        "Erdős": "Erd{˝}os",
        "Erdoğan": "Erdo{˘}gan",
        "små": "sm{˚}a",
        "Tōkyō": "T{¯}oky{¯}o",
        "się": "si{˛}e",
        "Kṛṣṇa": "Kr_.s_.n_.a",
        "don´t `quote'": "don´t `quote'",
    }
    source = " ".join(words.values())
    font, encode = mapped_font(source)
    content, letters = "BT /F 10 Tf 40 700 Td [", iter(source)
    for letter in letters:
        if letter not in "{<^_}>":
            content += f"<{encode(letter).hex()}>"
        elif letter in "{<^_":
            accent = f"<{encode(next(letters)).hex()}>"
            content += {
                "{": f"{accent} 500",
                "<": f" 500 {accent}",
                "^": f"] TJ 2.5 Ts [{accent} 500] TJ 0 Ts [",
                "_": f"] TJ -2 Ts [500 {accent}] TJ 0 Ts [",
            }[letter]
    text = read(drawn([content + "] TJ ET"], font)).text
    assert unicodedata.normalize("NFC", text).split() == " ".join(words).split()


def test_a_narrow_space_that_is_drawn_by_itself_still_parts_words():
    font = pdf_files.HELVETICA | pdf_files.EVEN_WIDTHS
    letters = (f"({letter}) Tj {0.5 if letter == ' ' else 5} 0 Td " for letter in ENGLISH)
    assert (
        read(drawn([f"BT /F 10 Tf 40 700 Td {''.join(letters)} ET"], font)).text == f"{ENGLISH}\n"
    )


def test_a_word_that_is_broken_at_the_end_of_a_line_keeps_its_hyphen():
    assert read(drawn([column(["a well-", "known river"])])).text == "a well-\nknown river\n"


def test_hebrew_is_read_in_its_order_and_so_is_english_within_it():
    first, second = "אני גר בעיר", "כבר שנים רבות, ואוהב אותה."
    document = read(in_any_script([f"{second[::-1]} New York {first[::-1]}"]))
    assert document.text == f"{first} New York {second}\n"


def test_a_few_words_that_cannot_be_read_are_left_out_of_english():
    quoting = f"He said {'مرحبا بكم في بيتنا'[::-1]} and left."
    document = read(in_any_script([*[ENGLISH] * 3, quoting, "She said शान्ति of \ue000\ud800me."]))
    assert document.text.split()[-8:] == ["He", "said", "and", "left.", "She", "said", "of", "."]
    assert left_out(document) == {
        "unreadable Arabic script": 4,
        "unreadable Devanagari script": 1,
        "unreadable text in a font with no usable Unicode map": 1,
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("يولد جميع الناس أحرارا"[::-1], "Arabic script"),
        ("सभी मनुष्यों को गौरव", "Devanagari script"),
        ("மனிதப் பிறவியினர்", "Tamil script"),
        ("בְּרֵאשִׁית בָּרָא"[::-1], "Hebrew script with vowel points"),
        ("\uf054\uf068\uf065 \uf06f\uf06c\uf064", "no usable Unicode map"),
        ("Старый рыбак вышел".encode("cp1251").decode("cp1252"), "no usable Unicode map"),
        ('!"#$%&\'$()*"#+,-.$/#.A', "no usable Unicode map"),
    ],
    ids=["Arabic", "Hindi", "Tamil", "pointed Hebrew", "private use", "Russian", "symbols"],
)
def test_a_pdf_whose_words_would_be_misread_is_refused(line, cause):
    with pytest.raises(InputError, match=f"“a.pdf” .*{cause}, .* Save the original as Word"):
        read(in_any_script([line]))


def test_the_bitmap_fonts_of_tex_are_read_by_their_codes():
    text = read(drawn([column([b"Une,\x1cne,caf\xe9ine"], encode=bytes)], bitmap_font())).text
    assert unicodedata.normalize("NFKC", text) == "Une,fine,caféine\n"


@pytest.mark.parametrize(("name", "shift"), [({}, -29), ({"/BaseFont": "/Own"}, 1)])
def test_any_other_font_with_no_unicode_map_is_refused(name, shift):
    codes = [code + shift for code in b"Anoldfishermanwentdown"]
    with pytest.raises(InputError, match="no usable Unicode map"):
        read(drawn([column([codes], encode=bytes)], bitmap_font() | name))


@pytest.mark.parametrize(("limit", "value"), [("MAX_MEMORY", 80_000_000), ("MAX_SECONDS", 0)])
def test_a_small_pdf_that_unpacks_to_too_much_is_refused(monkeypatch, limit, value):
    data = drawn([f"BT /F 10 Tf {'(a) Tj ' * 1_000_000} ET"])
    monkeypatch.setattr(pdf, limit, value)
    assert len(data) < 20_000
    with pytest.raises(InputError, match="unpacks to more than can be read in"):
        read(data)


def test_a_pdf_that_opens_without_a_password_is_read():
    assert read(pdf_files.pdf([ENGLISH], password="")).text == read(pdf_files.pdf([ENGLISH])).text


def test_the_pages_that_are_only_pictures_are_counted():
    assert "have no text: 2 of 3." in read(pdf_files.pdf([ENGLISH], blank_pages=2)).notes[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf_files.pdf([], blank_pages=2), "no text in it: .* Run text recognition"),
        (pdf_files.pdf([ENGLISH], password="secret"), "a PDF with a password"),
        (pdf_files.pdf([ENGLISH])[:300], "a PDF that is cut short or damaged"),
    ],
    ids=["a scan", "a password", "cut short"],
)
def test_a_pdf_that_gives_no_prose_names_the_cause(data, cause):
    with pytest.raises(InputError, match=f"“a.pdf” .*{cause}"):
        read(data)


def test_a_pdf_may_have_as_many_pages_as_the_limit(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 2)
    assert "fisherman" in read(pdf_files.pdf([ENGLISH], blank_pages=1)).text
    with pytest.raises(InputError, match="has 3 pages, and the limit is 2"):
        read(pdf_files.pdf([ENGLISH], blank_pages=2))
