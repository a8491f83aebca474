"""The map's frames a second with no GPU, against a bare canvas that moves 2,640 points."""

import statistics
from collections.abc import Callable, Iterator
from typing import Any

from .tools import Browser, Row, chromium, serving

SECONDS, ROUNDS = 5, 3
TARGET = "0.6 or more"

# The gaps between frames in which the canvas was painted. `each` runs before every frame.
WATCH = """async ([seconds, each]) => {
    const canvas = document.querySelector("canvas"), act = each && new Function("frame", each);
    const context = canvas.getContext("2d"), times = [];
    let painted = false;
    for (const name of ["clearRect", "putImageData"]) {
        context[name] = (...given) => {
            painted = true;
            CanvasRenderingContext2D.prototype[name].apply(context, given);
        };
    }
    const end = performance.now() + seconds * 1000;
    for (let frame = 0; performance.now() < end; frame++) {
        act?.(frame);
        await new Promise(requestAnimationFrame);
        if (painted) times.push(performance.now());
        painted = false;
    }
    return times.slice(1).map((time, at) => time - times[at]);
}"""

BARE = """<canvas width=432 height=360></canvas> <canvas width=432 height=360></canvas> <script>
    const points = Array.from({ length: 1320 }, () => [Math.random() * 400, Math.random() * 330]);
    const colours = ["#1670b8", "#d1491f", "#00906b", "#bd5fa4"];
    requestAnimationFrame(function draw(now) {
        for (const canvas of document.querySelectorAll("canvas")) {
            const context = canvas.getContext("2d");
            context.clearRect(0, 0, canvas.width, canvas.height);
            points.forEach(([x, y], at) => {
                context.fillStyle = colours[at * 4 / points.length | 0];
                context.beginPath();
                context.arc(x + 15 + 15 * Math.sin(now / 500 + at), y + 15, 2.75, 0, 2 * Math.PI);
                context.fill();
            });
        }
        requestAnimationFrame(draw);
    });
</script>"""

# The mouse's own button is down. Moves are made in the page, so that none waits for the driver.
PAN = """
    const canvas = document.querySelector("canvas"), { x, y } = canvas.getBoundingClientRect();
    const clientX = x + 216 + 50 * Math.cos(frame / 15);
    const clientY = y + 180 + 50 * Math.sin(frame / 15);
    canvas.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
"""


def measure() -> Iterator[Row]:
    with serving() as server, chromium() as browser:
        context = browser.new_context(
            base_url=f"http://127.0.0.1:{server.port}",
            viewport={"width": 1280, "height": 720},
            bypass_csp=True,
        )

        def gaps(prepare: Callable[[Any], str | None]) -> list[float]:
            page = context.new_page()
            each = prepare(page)
            found: list[float] = page.evaluate(WATCH, [SECONDS, each])
            page.close()
            return found

        def compare(name: str, prepare: Callable[[Any], str | None]) -> Iterator[Row]:
            ours, bare = [], []
            for _ in range(ROUNDS):
                bare.append(gaps(lambda page: page.set_content(BARE)))
                ours.append(gaps(prepare))
            rate, bare_rate = (
                statistics.median(1000 / statistics.mean(frames) for frames in rounds)
                for rounds in (ours, bare)
            )
            yield f"{name}, frames a second", rate, ""
            yield f"{name}, against a bare canvas ({bare_rate:.0f})", rate / bare_rate, TARGET
            yield f"{name}, longest stall in milliseconds", max(map(max, ours)), ""

        yield from compare("Play", _playing)
        # Held to the same canvas, though these two maps have 10,000 points.
        yield from compare("Panning 5,000 labelled words", _panning)
        Browser(server).ask("/api/train", "recipe=tuned&steps=20000")
        yield from compare("Live training", _training)


def _playing(page: Any) -> None:
    page.goto("/")
    page.wait_for_selector("[data-ready] #curve-loss .plot svg")
    page.click("[data-play]")


def _panning(page: Any) -> str:
    page.goto("/?space=everyday")
    page.wait_for_selector("#neighbours-shuffled .plot svg")
    page.click("#map-real [title='Zoom in']")
    page.wait_for_url("**zoom=**")
    page.hover("#map-real canvas")
    page.mouse.down()
    return PAN


def _training(page: Any) -> None:
    page.goto("/train")
    page.wait_for_selector("#live-loss .plot svg", timeout=120_000)
    page.wait_for_timeout(1500)
