"""Reading and working a replay's player, in a Playwright page or frame."""

import re


def moment(page):
    """The event whose line is marked, which the slider must agree with."""
    marked = page.locator("#journal .current")
    number = marked.evaluate("line => [...line.parentNode.children].indexOf(line)")
    assert page.input_value("#slider") == str(number)
    return number


def on_screen(page, layer):
    """Where each thing of a layer is drawn, by its name, with north up."""
    drawn = page.locator(f"#layer-{layer} > .thing").evaluate_all(
        "all => all.map(g => [g.firstChild.textContent, g.style.transform])"
    )
    places = {title.split(",")[0]: re.findall(r"(-?[\d.]+)px", at) for title, at in drawn}
    return {name: (float(x), -float(y)) for name, (x, y) in places.items()}


def scores(page):
    cards = [card.locator(".score b").all_text_contents() for card in page.locator(".card").all()]
    return [[float(points.replace(",", ".")) for points in card] for card in cards]


def scale(page):
    return page.evaluate("document.getElementById('view').getScreenCTM().a")


def pinch(page, start, end, shift=0):
    """Two fingers on the drawing, so many pixels apart at each end, that move to the right."""
    box, touch = page.locator("#table").bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for step in range(6):
        gap, middle = start + (end - start) * step / 5, x + shift * step / 5
        points = [{"x": middle + way * gap / 2, "y": y, "id": way + 1} for way in (-1, 1)]
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def english_in(page):
    """The commonest English words, in any text or label of the page."""
    said = page.evaluate("""() => {
        const body = document.body.cloneNode(true);
        body.querySelectorAll("script, style, code, noscript").forEach((node) => node.remove());
        const labels = [...body.querySelectorAll("[title], [aria-label]")];
        const texts = [...body.querySelectorAll("*")].flatMap((node) => [...node.childNodes]);
        return texts.map((n) => n.data).concat(labels.flatMap((n) => [n.title, n.ariaLabel]));
    }""")
    words = r"(?i)\b(?:the|and|of|to|is|in|turn|unit|rolls|moves|wins|lost|held|hex|undefined)\b"
    return sorted({text for text in said if text and re.search(words, text)})
