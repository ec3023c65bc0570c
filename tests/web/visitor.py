"""Uses the app as a browser without scripts would: by sending back the forms that its pages hold."""

import html
import io
import re
import time
from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict

_MOST_SECONDS = 900


class _Forms(HTMLParser):
    """Collects each form's attributes and values, and each button's form, by the ids of both."""

    def __init__(self, page):
        super().__init__()
        self.forms, self.buttons, self._form, self._select = {}, {}, None, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        if tag == "form":
            self._form = self.forms[own.get("id", len(self.forms))] = own | {"values": MultiDict()}
        elif tag == "button" and "id" in own:
            self.buttons[own["id"]] = own, self._form
        elif tag == "select":
            self._select = own["name"]
        elif tag == "option" and (self._select not in self._form["values"] or "selected" in own):
            self._form["values"][self._select] = own.get("value", "")
        elif tag == "input" and (own.get("type") not in ("checkbox", "radio", "file") or "checked" in own):
            self._form["values"].add(own["name"], own.get("value", "on" if "checked" in own else ""))


class Visitor:
    """One tab."""

    def __init__(self, client, workspace, queue):
        self.client, self.root, self.queue = client, workspace.root, queue

    def _arrive(self, response):
        self.status, self.page, self.address = response.status_code, response.text, response.request.full_path
        return self

    def go(self, address):
        return self._arrive(self.client.get(address, follow_redirects=True))

    def post(self, address, values, file=None):
        """Send some values, and perhaps a file as its name and bytes."""
        values = MultiDict(values)
        if file:
            values["file"] = io.BytesIO(file[1]), file[0]
        return self._arrive(self.client.post(address, data=values, follow_redirects=True))

    def send(self, form_id, changes, pressed=None):
        """Send a form of the page back, with some of its values changed."""
        form, pressed = _Forms(self.page).forms[form_id] if isinstance(form_id, str) else form_id, pressed or {}
        values = form["values"].copy()
        for name, value in changes.items():
            values.setlist(name, value if isinstance(value, list) else [value])
        if "name" in pressed:
            values[pressed["name"]] = pressed["value"]
        return self.post(pressed.get("formaction") or form.get("action") or self.address, values)

    def press(self, button_id, **changes):
        """Press a button of the page."""
        found = _Forms(self.page)
        button, form = found.buttons[button_id]
        return self.send(found.forms[button["form"]] if "form" in button else form, changes, button)

    def edit(self, changes):
        return self.send("editor", changes)

    def wait(self, until=lambda self: " data-poll" not in self.page):
        """Look at the page again until its job has ended."""
        deadline = time.monotonic() + _MOST_SECONDS
        while not until(self):
            assert time.monotonic() < deadline, self.text
            time.sleep(0.05)
            self.go(self.address)
        return self

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self.page[self.page.index("<main") :])).split())

    @property
    def ticket(self):
        return self.queue.ticket(int(re.match(r"/answers/(\d+)", self.address)[1]))

    @property
    def moves(self):
        return [html.unescape(words) for words in re.findall(r'name="move" value="(.*?)"', self.page)]

    def errors(self):
        """Return each error that stands beside a field, by the field's name."""
        found = re.findall(r'id="([^"]*)!error" data-live role="alert"><p>(.*?)</p>', self.page, re.DOTALL)
        return {name: html.unescape(re.sub(r"<[^>]*>", "", text)) for name, text in found}

    def download(self, kind):
        with self.client.get(f"/answers/{self.ticket.number}/files/{kind}?download=1") as response:
            return response.data
