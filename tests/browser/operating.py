"""Finds the controls on any page, operates them as a person would, and reads what is shown."""

from collections import namedtuple

Saved = namedtuple("Saved", "name content")

# Controls of one kind do the same with other values. A form that writes holds drafts, not state.
# A new seed trains for many seconds, so it has a test of its own.
FIND_CONTROLS = """() => {
    const isDraft = field => field.closest("[hx-post], [method=post]")
        && !("addressed" in field.dataset);
    const isUsable = control => control.checkVisibility() && !control.matches(`:disabled,
        [type=radio]:checked, [aria-pressed=true], [aria-current=true], [type=hidden], .chart *,
        .word-map *, [data-copies], #new-seed`);
    const kindOf = control => {
        if (control.matches("a")) return `link ${Object.keys(JSON.parse(control.dataset.sets))}`;
        const { figure } = control.dataset;
        if (control.matches(".chart")) return JSON.parse(figure).zoom && "chart zoom";
        if (control.matches(".word-map")) return control.closest("[data-tool]") && "map zoom";
        return `${control.type} ${control.name || control.textContent.trim()}`;
    };
    const kinds = {};
    for (const control of document.querySelectorAll(`#pick-experiment,
            main :is(input, select, textarea, button, a[data-sets], .chart, .word-map)`)) {
        if (isDraft(control) || !isUsable(control) || !kindOf(control)) continue;
        (kinds[kindOf(control)] ??= []).push(control);
    }
    return kinds;
}"""

READ = """() => ({
    title: document.title,
    // Charts are read by their data: their text has whatever the pointer is over.
    text: [...document.querySelectorAll("body :not(.plot *, .hint *)")]
        .filter(part => part.checkVisibility())
        .flatMap(part => [...part.childNodes].map(node => node.nodeValue?.trim())).filter(Boolean),
    links: [...document.querySelectorAll("a[href]:not(.skip)")]
        .filter(link => link.checkVisibility() && link.getClientRects().length)
        .map(link => link.href.baseVal ?? link.href),
    drawings: [...document.querySelectorAll(".drawing > svg, .matrix")]
        .filter(svg => svg.checkVisibility()).map(svg => svg.textContent),
    fields: [...document.querySelectorAll("input:not(.origin *), select, textarea")]
        .map(field => [field.name, field.value, field.checked, field.disabled]),
    charts: [...document.querySelectorAll(".plot")].filter(plot => plot.checkVisibility())
        .map(({ ariaLabel, data, layout: { xaxis, yaxis, annotations } }) => ({
            name: ariaLabel,
            data: data.map(({ x, y, z, text, visible }) =>
                JSON.stringify([x, y, z, text, visible])),
            ranges: [xaxis.range, yaxis.range].flat().map(edge => edge.toFixed(3)),
            ticks: [xaxis.ticktext, yaxis.ticktext],
            notes: annotations?.map(note => note.text),
        })),
    canvases: [...document.querySelectorAll("canvas")].map(canvas => canvas.toDataURL()),
})"""

# Opens the folds that hold such a thing, closes the others, and counts those that moved.
UNFOLD = """holding => [...document.querySelectorAll("details.fold")]
    .filter(fold => fold.open !== Boolean(fold.querySelector(holding)))
    .map(fold => fold.open = !fold.open).length"""
# The offer of a download is no state, and an update leaves it out while its fold is closed.
CONTROLS = ":is(input, select, textarea, button, a[data-sets])"
CONTROLS += ":not(.chart *, .word-map *, .origin *)"

VISIT = """async address => {
    const main = document.querySelector("script[type=module]").src;
    await (await import(new URL("navigation.js", main))).visit(address);
}"""

# The room's clock runs five times as fast, or most of a test would be waiting.
HURRIED = """{
    const every = setInterval;
    setInterval = (work, pause) => every(work, pause / 5);
}"""

# The next request to a path gives up after a second, if it has a timeout at all.
IMPATIENT = """path => addEventListener("htmx:configRequest", function hurry({ detail }) {
    if (!detail.path.includes(path)) return;
    detail.timeout &&= 1000;
    removeEventListener("htmx:configRequest", hurry);
})"""

TYPED = {"word": "sister", "target": "happy", "first": "very", "second": "not", "start": "small"}
TYPED |= {"sum": "mother - she + he", "a": "good", "b": "better", "c": "old"}
TYPED |= {"end": "large", "words": "house garden letter", "against": "walk think"}
TYPED |= {"left": "man", "right": "boy", "down": "old", "up": "young"}
TYPED |= {"sentences": "My bus is late.\nWe had pasta for lunch."}
A_SENTENCE = "my old friend was not at home"


def follow(page, address):
    """As a link does, without loading the scripts again."""
    page.evaluate(VISIT, address)
    page.drawn()


def unfold(page, holding="*"):
    if page.evaluate(UNFOLD, holding):
        page.drawn()


def kinds_of_control(page):
    unfold(page, CONTROLS)
    return set(page.evaluate(f"Object.keys(({FIND_CONTROLS})())"))


def operate(page, kind):
    """Uses the middle one of that kind: the first is often what the page already shows."""
    pick = f"kind => {{ const all = ({FIND_CONTROLS})()[kind]; return all[all.length >> 1] }}"
    control = page.evaluate_handle(pick, kind).as_element()
    manner, name = kind.split(" ", 1)
    if manner in ("text", "search", "textarea"):
        control.fill(TYPED.get(name, A_SENTENCE))
        control.press("Tab")
    elif manner == "select-one":
        other = "list => [...list.querySelectorAll('option:enabled:not(:checked)')].pop().value"
        control.select_option(control.evaluate(other))
    elif manner == "range":
        control.press("End" if control.input_value() == control.get_attribute("min") else "Home")
    elif manner == "chart":
        drag_across(page, control)
    elif manner == "map":
        control.query_selector("[title='Zoom in']").click()
    elif manner in ("link", "radio", "checkbox", "submit"):
        control.click()
    elif kind == "button Play":
        control.click()
        # The map's address follows only once it is paused, and a diagram has no slider.
        has_moved = "step ? step.value > 0 && step.value != step.max : /stage=/.test(location)"
        page.wait_for_function(f"step => {has_moved}", arg=page.query_selector("#step"))
        control.click()
    elif kind == "button Keep writing":
        words = page.input_value("#words")
        control.click()
        page.wait_for_function(f"() => document.querySelector('#words').value != {words}")
        control.click()
    else:
        raise AssertionError(f"Teach this test to operate a “{kind}”.")
    page.drawn()


def drag_across(page, chart):
    area = chart.query_selector(".nsewdrag")
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.1, box["y"] + box["height"] * 0.3)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.6, box["y"] + box["height"] * 0.8, steps=2)
    page.mouse.up()
    page.wait_for_function("() => location.search.includes('zoom')")


def shown(page):
    """What is unfolded is no part of an address, so pages are read with the same folds open."""
    page.drawn()
    unfold(page, CONTROLS)
    return page.evaluate(READ)


def assert_as_fresh(page, other, by_way_of=None):
    """`other` is another browser, which loads the same address. Gives what both show.

    By way of an unrelated page it builds the view from nothing too, but keeps its scripts, which
    takes half the time.
    """
    here = shown(page)
    if by_way_of:
        follow(other, by_way_of)
        follow(other, page.url)
    else:
        other.goto(page.url)
    fresh = shown(other)
    for aspect in here:
        assert here[aspect] == fresh[aspect], f"{aspect} at {page.url}"
    return here


def on_map(page, expression):
    """`real` and `control` are the two maps' scenes, and `map` is their description."""
    page.drawn()
    return page.evaluate(
        f"""async () => {{
            const main = document.querySelector("script[type=module]").src;
            const {{ pairOf }} = await import(new URL("map-pair.js", main));
            const {{ map, all }} = pairOf(document.querySelector("[data-maps]"));
            const [real, control] = all.map(pane => pane.scene);
            return {expression};
        }}"""
    )


def on_plot(id, expression):
    plot = f"document.querySelector('#{id} .plot') ?? {{}}"
    return f"() => {{ const {{ data, layout }} = {plot}; return data && ({expression}) }}"


def plotted(page, id, expression):
    return page.evaluate(on_plot(id, expression))


def until(page, id, condition):
    page.wait_for_function(on_plot(id, condition))


def saved(page, id, choice):
    page.click(f"#{id} summary")
    with page.expect_download() as download:
        page.click(f"#{id} >> text={choice}")
    return Saved(download.value.suggested_filename, download.value.path().read_bytes())
