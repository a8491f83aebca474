"""Runs axe, the accessibility checker, on a page."""

from axe_playwright_python.sync_playwright import Axe

# A chart is one labelled image to a screen reader, so its thousands of marks need no checking.
# Only serious faults count, so the rules that can find none are not run.
RUN_AXE = """async () => {
    const slight = axe._audit.rules.filter(rule => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(slight.map(rule => [rule.id, { enabled: false }]));
    const options = { rules, resultTypes: ["violations"] };
    const found = await axe.run({ exclude: [[".plot > *"]] }, options);
    return found.violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => [location.href, id, nodes[0].html.slice(0, 200)]);
}"""


def violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    return page.evaluate(RUN_AXE)
