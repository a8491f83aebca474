"""A program that prints the lines of a PDF, each with its place on the page, as JSON.

PDFium sets no limit on what a file may unpack to, so it runs in a process of its own, which ends
itself if it grows too large or takes too long. To start quickly it imports nothing of Wordlens.
"""

import json
import math
import os
import re
import sys
import threading
import time
import unicodedata
from ctypes import c_double
from functools import cache
from itertools import groupby

import psutil
import pypdfium2
from pypdfium2 import raw

LINE_END_HYPHEN = "\x02"
LONGEST_LINE = 150
ANSWERING = threading.Lock()
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

# Each accent that TeX draws as a character, and the combining mark that it stands for.
MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
ACCENTS = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", MARKS, strict=True))
ACCENTS_BELOW = {".": "\u0323", ",": "\u0326", "¯": "\u0331"}
DOTTED = {"ı": "i", "ȷ": "j"}
# TeX's fonts number their letters much as Latin-1 does.
TEX_CODES = {chr(code): chr(code) for code in (*range(33, 123), *range(192, 255))} | dict(
    zip("\x0c\x10\x11\x15\x16\x1b\x1c\x1d\x1e\x1f\xd7\xf7\xff", "ﬁ“”–—ﬀﬁﬂﬃﬄŒœß", strict=True)
)


class PrintedPage:
    """Its characters keep PDFium's numbering, so one that is taken out leaves a blank."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        # PDFium skips a space that a browser drew by itself, unless it has an outline.
        for drawn in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            left, _, right, _ = drawn.get_bounds()
            if right - left < 0.01:
                raw.FPDFTextObj_SetTextRenderMode(drawn, raw.FPDF_TEXTRENDERMODE_STROKE)
                raw.FPDFPageObj_Transform(drawn, 1, 0, 0, 1, 0, 0)  # measures it again
        self.text = page.get_textpage()
        self.place = cache(self._place)
        self.characters = self._characters()
        self._join_accents()
        whole = "".join(self.characters)
        self.is_right_to_left = len(RIGHT_TO_LEFT.findall(whole)) > sum(map(str.isalpha, whole)) / 2

    def lines(self) -> list[tuple[str, float, float]]:
        """Each line's text, baseline and font size."""
        lines, start = [], 0
        for end, character in enumerate([*self.characters, "\n"], 1):
            if character in ("\n", LINE_END_HYPHEN):
                if inked := [at for at in range(start, end - 1) if self.characters[at].strip()]:
                    text = "".join(self.characters[start : end - 1])
                    if RIGHT_TO_LEFT.search(text):
                        text = self._in_reading_order(range(inked[0], inked[-1] + 1))
                    text += "-" * (character == LINE_END_HYPHEN)
                    middle = inked[len(inked) // 2]
                    lines.append((text.strip(), self.place(middle)[2], self._font_size(middle)))
                start = end
        return lines

    def _in_reading_order(self, line: range) -> str:
        """PDFium reverses English words that share a line with much Hebrew or Arabic."""

        def word_or_place(at: int) -> int:
            """Letters group into words, and each space or punctuation mark stands alone."""
            return at if unicodedata.category(self.characters[at][:1] or "a")[0] in "PZ" else -1

        pieces = [list(places) for _, places in groupby(line, word_or_place)]
        pieces.sort(key=lambda piece: sum(self.place(piece[0])[:2]), reverse=self.is_right_to_left)
        words = ["".join(self.characters[at] for at in piece) for piece in pieces]
        ways = "".join(
            " " if not word[:1].isalpha() else "<" if RIGHT_TO_LEFT.match(word) else ">"
            for word in words
        )
        for quoted in re.finditer(">( *>)+" if self.is_right_to_left else "<( *<)+", ways):
            words[slice(*quoted.span())] = reversed(words[slice(*quoted.span())])
        return "".join(words)

    def _font_size(self, at: int) -> float:
        raw.FPDFText_GetMatrix(self.text, at, matrix := raw.FS_MATRIX())
        size: float = raw.FPDFText_GetFontSize(self.text, at) * math.hypot(matrix.c, matrix.d)
        return round(abs(size), 1)

    def _place(self, at: int) -> tuple[float, float, float, float]:
        """A character's left, right, baseline and height."""
        left, bottom, right, top = self.text.get_charbox(at, loose=True)
        raw.FPDFText_GetCharOrigin(self.text, at, c_double(), baseline := c_double())
        return left, right, baseline.value, top - bottom

    def _characters(self) -> list[str]:
        """With � wherever the font does not say which letter it draws."""
        handle, places = self.text.raw, range(self.text.count_chars())
        characters = [chr(raw.FPDFText_GetUnicode(handle, at)) for at in places]
        unmapped = [at for at in places if raw.FPDFText_HasUnicodeMapError(handle, at)]
        # TeX's bitmap fonts have no Unicode map and no name, but their vowels have the usual codes.
        nameless = (
            at for at in unmapped if raw.FPDFText_GetFontInfo(handle, at, None, 0, None) < 2
        )
        is_tex = sum(characters[at] in "aeiou" for at in nameless) > len(characters) / 5
        for at in unmapped:
            characters[at] = TEX_CODES.get(characters[at], "\ufffd") if is_tex else "\ufffd"
        return characters

    def _join_accents(self) -> None:
        characters = self.characters
        for at, accent in enumerate(characters):
            if accent in ACCENTS:
                # The accent of a capital comes later in the line, and any other just before.
                nearby = [at + 1, *range(at - 1, at - LONGEST_LINE, -1)]
            elif accent in ACCENTS_BELOW:
                nearby = [at - 1]
            else:
                continue
            letter = next((other for other in nearby if self._bears(other, at)), None)
            if letter is None:
                continue
            is_below = self.place(at)[2] < self.place(letter)[2] - 1
            if mark := (ACCENTS | ACCENTS_BELOW if is_below else ACCENTS).get(accent):
                characters[letter] = DOTTED.get(characters[letter], characters[letter]) + mark
                self._close_up(at)

    def _bears(self, letter: int, accent: int) -> bool:
        if not 0 <= letter < len(self.characters) or not self.characters[letter][:1].isalpha():
            return False
        left, right, baseline, height = self.place(letter)
        start, end, level, _ = self.place(accent)
        return left < (start + end) / 2 < right and abs(level - baseline) < 0.9 * height

    def _close_up(self, at: int) -> None:
        """Takes out a character, and any spaces around it that fall inside a word."""
        self.characters[at] = ""
        before = next((i for i in range(at, -1, -1) if self.characters[i].strip()), at)
        after = next((i for i in range(at, len(self.characters)) if self.characters[i].strip()), at)
        _, right, baseline, height = self.place(before)
        left, _, level, _ = self.place(after)
        if abs(left - right) < height / 8 and abs(level - baseline) < height / 2:
            self.characters[before + 1 : after] = [""] * (after - before - 1)


def answer(result: object) -> None:
    """Prints the result and ends the process. Only the first thread to get here does so."""
    with ANSWERING:
        try:
            print(json.dumps(result), flush=True)
        finally:
            os._exit(0)


def watch(max_bytes: int, max_seconds: int) -> None:
    """Ends the process at a limit, or when the one that started it has been stopped."""
    memory, parent, end = psutil.Process().memory_info, os.getppid(), time.monotonic() + max_seconds
    while memory().rss < max_bytes and time.monotonic() < end and os.getppid() == parent:
        time.sleep(0.02)
    answer({"refused": "limit"})


def read(data: bytes, max_pages: int) -> object:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            return {"refused": "password"}
        raise
    if len(document) > max_pages:
        return {"refused": "pages", "count": len(document)}
    pages = []
    for page in document:
        pages.append(PrintedPage(page).lines())
        page.close()
    return pages


if __name__ == "__main__":
    max_pages, *limits = map(int, sys.argv[1:])
    threading.Thread(target=watch, args=limits, daemon=True).start()
    answer(read(sys.stdin.buffer.read(), max_pages))
