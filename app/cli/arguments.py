"""The `wordlens` command. Each command imports what it needs, so that none waits for another's."""

import argparse
import atexit
import gc
import io
import keyword
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ...model.errors import NotFoundError, WordlensError
from ...model.text.encodings import ENCODINGS
from .output import remark

ENCODING_HELP = f"if it cannot be guessed, or the guess is wrong: {', '.join(ENCODINGS)}"
UNCENSORED_HELP = "show obscenities and slurs that come from a model"


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "wordlens",
        description="Watch a language model discover word classes, beside its control. "
        "With no command, serves the app and opens a browser.",
    )
    parser.add_argument("--version", action="version", version=version("wordlens"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, home: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        if home:
            sub.add_argument("--home", type=Path, metavar="DIR", help="where your work is kept")
        return sub

    serve = command("serve", "Serve the app.")
    serve.add_argument("--host", help="the address to listen on (default 127.0.0.1)")
    serve.add_argument("--port", type=int, default=8000, help="default 8000; 0 takes a free one")
    serve.add_argument("--no-browser", action="store_true", help="do not open a browser")
    serve.add_argument("--classroom", action="store_true", help="let phones on the LAN join")
    serve.add_argument("--public-url", metavar="URL", help="the address that visitors use")
    serve.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="another host name"
    )
    serve.add_argument(
        "--model", action="append", default=[], help="add a Hugging Face name or folder to the lab"
    )
    serve.add_argument("--device", default="cpu", help="where the lab's models run, such as cuda")
    serve.add_argument("--uncensored", action="store_true", help=UNCENSORED_HELP)

    train = command("train", "Train a real run and its shuffled control.")
    train.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="text, web page, Markdown, subtitles, EPUB, Word or PDF",
    )
    train.add_argument("--name", help="the new experiment's name")
    train.add_argument("--preview", action="store_true", help="show what is read, and stop there")
    train.add_argument("--encoding", metavar="NAME", help=ENCODING_HELP)
    train.add_argument("--keep-all", action="store_true", help="keep what does not look like prose")
    train.add_argument("--corpus", help="novels (the default), moby-dick or a Gutenberg text")
    train.add_argument("--recipe", default="quick", help="quick (the default), tuned or reference")
    train.add_argument("--steps", type=int, metavar="N", help="instead of the recipe's")
    train.add_argument("--dim", type=int, metavar="N", help="numbers a word (default 64)")
    train.add_argument("--seed", type=int, default=0, metavar="N", help="default 0")
    train.add_argument(
        "--seeds", type=int, default=1, metavar="N", help="train N seeds, and report their spread"
    )
    train.add_argument("--labels", type=Path, metavar="FILE", help="a word,class file")
    train.add_argument("--labels-encoding", metavar="NAME", help="the same for that file")

    bring = command("import", "Make a space from a file of vectors, or open a bundle.")
    bring.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="word2vec, GloVe, fastText .vec, TSV, CSV, NumPy .npy or a bundle",
    )
    bring.add_argument("--name", help="what to call it here (a bundle's default is its own name)")
    bring.add_argument(
        "--metadata",
        type=Path,
        metavar="FILE",
        help="the words or texts, if they are in a second file",
    )
    bring.add_argument("--preview", action="store_true", help="show what is read, and stop there")
    bring.add_argument("--encoding", metavar="NAME", help=ENCODING_HELP)
    bring.add_argument(
        "--limit", type=int, metavar="N", help="read only the first N words (default 200000)"
    )

    bring.add_argument("--column", metavar="NAME", help="for sentences, the column of texts")
    bring.add_argument("--model", metavar="NAME", help="for sentences, the model that made them")

    embed = command("embed", "Make a set of sentences, which can be searched by meaning.")
    embed.add_argument(
        "file", type=Path, metavar="FILE", help="CSV, TSV, JSON Lines, .xlsx, lines or any text"
    )
    embed.add_argument("--name", help="the new set's name")
    embed.add_argument(
        "--column", metavar="NAME", help="the heading or number of the texts' column"
    )
    embed.add_argument("--model", metavar="NAME", help="a Hugging Face name or a folder")
    embed.add_argument(
        "--read-as",
        choices=("table", "table-with-heading", "table-without-heading", "lines", "passages"),
        help="if the guess is wrong",
    )
    embed.add_argument("--preview", action="store_true", help="show what is read, and stop there")
    embed.add_argument("--encoding", metavar="NAME", help=ENCODING_HELP)
    embed.add_argument("--device", default="cpu", help="where the model runs, such as cuda")

    named = command("name-model", "Say which model made the ready-made vectors of a set.")
    named.add_argument("name", metavar="NAME")
    named.add_argument("model", metavar="MODEL")

    report = command("report", "Print the figures of an experiment or a space.")
    report.add_argument("name", metavar="NAME")
    report.add_argument("--json", action="store_true", help="as the HTTP API gives them")
    report.add_argument("--label-set", metavar="SET", help="default word-class")

    label = command("label", "Add a word,class file to an experiment's corpus or to a space.")
    label.add_argument("name", metavar="NAME")
    label.add_argument("file", type=Path, metavar="FILE")
    label.add_argument("--encoding", metavar="NAME", help=ENCODING_HELP)

    share = command("share", "Let visitors without the teacher key see some of your own work.")
    share.add_argument("name", metavar="NAME")
    share.add_argument("--label-set", metavar="SET", help="share only this added label set")
    share.add_argument("--stop", action="store_true", help="make it private again")

    export = command("export", "Write vectors, figures, a bundle, or a site for any web host.")
    export.add_argument("name", metavar="NAME")
    export.add_argument(
        "--format",
        required=True,
        choices=("projector", "word2vec", "csv", "figures", "bundle", "site"),
    )
    export.add_argument("--out", required=True, type=Path, metavar="DIR")
    export.add_argument("--run", default="real", choices=("real", "shuffled"))
    export.add_argument("--label-set", metavar="SET", help="default word-class")
    export.add_argument(
        "--with-lines", action="store_true", help="let a site quote lines of your own texts"
    )
    export.add_argument("--uncensored", action="store_true", help=UNCENSORED_HELP)

    fetch = command("fetch", "Download NLTK's data and the lab's models.", home=False)
    fetch.add_argument("models", nargs="*", metavar="MODEL", help="default GPT-2 and MiniLM")
    fetch.add_argument("--chat", action="store_true", help="also the two models of the page Ask")
    fetch.add_argument("--no-models", action="store_true", help="only NLTK's data")

    check = command("check", "Say whether this machine is ready for an offline lesson.")
    check.add_argument("--port", type=int, default=8000, help="the port that you will serve on")

    rebuild = command("rebuild", "Make the shipped artifacts again.", home=False)
    rebuild.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help="such as corpora, reference, umap, everyday, evidence or lab; default all",
    )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot carry every letter
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or (given[0].startswith("--") and given[0] not in ("--help", "--version")):
        given.insert(0, "serve")
    options = (parser := build_parser()).parse_args(given)
    if options.command in ("train", "embed") and options.name is None and not options.preview:
        parser.error(f"{options.command} needs --name, or --preview")

    # Loading torch makes a million objects that stay. Sweeping them, then and at exit, takes long.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)

    from ...model.storage.leftovers import clear_leftovers
    from ...model.storage.library import Library
    from . import commands

    try:
        if "home" in options:
            clear_leftovers(Library(options.home))
        name = options.command.replace("-", "_")
        return getattr(commands, f"{name}_" if keyword.iskeyword(name) else name)(options) or 0
    except WordlensError as error:
        offered = ", ".join(error.suggestions) if isinstance(error, NotFoundError) else ""
        remark(f"wordlens: {error}" + (f" Try: {offered}." if offered else ""))
        return 1
    except KeyboardInterrupt:
        remark("\nwordlens: stopped.")
        return 130
