"""GPT-2's merges, from which the Tokens view makes its tokenizer."""

from ..lab.files.catalogue import DEFAULT_MODEL
from ..lab.files.downloads import download
from ..lab.tokenizing.shipped_tokenizer import RECORD, Merges
from ..progress import Progress, Report
from ..storage.shipped import write_shipped


def ship_merges(report: Report) -> None:
    report(Progress("GPT-2's tokenizer"))
    _version, *lines = (download(DEFAULT_MODEL) / "merges.txt").read_text("utf-8").splitlines()
    write_shipped(RECORD, Merges("\n".join(lines)))
