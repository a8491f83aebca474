"""Finds the controls on any page, operates them as a person would, and reads what is shown."""

from collections import namedtuple

Saved = namedtuple("Saved", "name content")

# Controls of one kind do the same with other values. A form that writes holds drafts, not state.
FIND_CONTROLS = """() => {
    const isDraft = it => it.closest("[hx-post], [method=post]") && !("addressed" in it.dataset);
    const isUsable = it => it.checkVisibility() && !it.matches(`:disabled, [type=radio]:checked,
        [aria-pressed=true], [aria-current=true], [type=hidden], .chart *, .word-map *,
        [data-copies]`);
    const kindOf = it => {
        if (it.matches("a")) return `link ${Object.keys(JSON.parse(it.dataset.sets))}`;
        if (it.matches(".chart")) return JSON.parse(it.dataset.figure).zoom && "chart zoom";
        if (it.matches(".word-map")) return it.closest("[data-tool]") && "map zoom";
        return `${it.type} ${it.name || it.textContent.trim()}`;
    };
    const kinds = {};
    for (const it of document.querySelectorAll(`#pick-experiment,
            main :is(input, select, textarea, button, a[data-sets], .chart, .word-map)`)) {
        if (isDraft(it) || !isUsable(it) || !kindOf(it)) continue;
        (kinds[kindOf(it)] ??= []).push(it);
    }
    return kinds;
}"""

READ = """() => ({
    title: document.title,
    // Charts are read by their data: their text has whatever the pointer is over.
    text: [...document.querySelectorAll("body :not(.plot *, .hint *)")]
        .filter(it => it.checkVisibility())
        .flatMap(it => [...it.childNodes].map(node => node.nodeValue?.trim())).filter(Boolean),
    links: [...document.querySelectorAll("a[href]:not(.skip)")].map(it => it.href),
    fields: [...document.querySelectorAll("input, select, textarea")]
        .map(it => [it.name, it.value, it.checked, it.disabled]),
    charts: [...document.querySelectorAll(".plot")].filter(it => it.offsetWidth).map(it => ({
        name: it.ariaLabel,
        data: it.data.map(({ x, y, z, text, visible }) => JSON.stringify([x, y, z, text, visible])),
        ranges: [it.layout.xaxis.range, it.layout.yaxis.range].flat().map(edge => edge.toFixed(3)),
        ticks: [it.layout.xaxis.ticktext, it.layout.yaxis.ticktext],
        notes: it.layout.annotations?.map(note => note.text),
    })),
    canvases: [...document.querySelectorAll("canvas")].map(it => it.toDataURL()),
})"""

VISIT = """async address => {
    const main = document.querySelector("script[type=module]").src;
    await (await import(new URL("navigation.js", main))).visit(address);
}"""

# The room's clock runs five times as fast, or most of a test would be waiting.
HURRIED = """{
    const every = setInterval;
    setInterval = (work, pause) => every(work, pause / 5);
}"""

TYPED = {"word": "sister", "target": "happy", "first": "very", "second": "not", "start": "small"}
TYPED |= {"sum": "mother - she + he", "a": "good", "b": "better", "c": "old"}
TYPED |= {"end": "large", "words": "house garden letter", "against": "walk think"}
TYPED |= {"left": "man", "right": "boy", "down": "old", "up": "young"}
A_SENTENCE = "my old friend was not at home"


def follow(page, address):
    """As a link does, without loading the scripts again."""
    page.evaluate(VISIT, address)
    page.drawn()


def kinds_of_control(page):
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
        other = "it => [...it.options].findLast(it => !it.selected && !it.disabled).value"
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
        page.wait_for_function("() => document.querySelector('#step').value > 0")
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
    page.drawn()
    return page.evaluate(READ)


def assert_as_fresh(page, other):
    """`other` is another browser, which loads the same address. Gives what both show."""
    here = shown(page)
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
            const [real, control] = all.map(it => it.scene);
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
