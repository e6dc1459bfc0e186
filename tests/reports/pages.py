"""Reading an HTML report as a browser would."""

from html.parser import HTMLParser

NAME = '<script>alert("&")</script>[red]\x1b[2J\0\nPASSED'  # hostile to every kind of report


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, text):
        self.text += text
