"""Reads reports back with parsers that share no code with the writers."""

from html.parser import HTMLParser

from markdown_it import MarkdownIt

HOSTILE = [
    "<script>alert(1)</script><img src=x onerror=alert(1)>",
    '"></title></svg></details></style>]]><!-- &amp; &#60;',
    "a | b \\| `c` **d** _e_ ~~f~~ $x$ \\",
    "[link](https://example.com) ![image](x.png) <https://example.com>",
    "[bold red]styled[/bold red] [/] :smile: {{ 7 * 7 }} {% raw %} {0} %s",
    "## heading",
    "1. first",
    "- item",
    "---",
    "> quote",
    "naïve 詐欺 🙂",
]


class Document(HTMLParser):
    """The tags of a page, its text, and its tables as rows of cells."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.tables, self.in_cell = [], "", [], False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self.tables[-1][-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        data = data.replace("\N{ZERO WIDTH SPACE}", "")
        self.text += data
        if self.in_cell:
            self.tables[-1][-1][-1] += data

    @property
    def structure(self):
        """Without code spans and classes, which depend on whether a name is one plain word."""
        return [
            (tag, sorted(attributes.keys() - {"class"})) for tag, attributes in self.tags if tag != "code"
        ]

    def table(self, *headers):
        """The rows of the first table that has these headers, each as a dict."""
        head, *rows = next(table for table in self.tables if set(headers) <= set(table[0]))
        return [dict(zip(head, row, strict=True)) for row in rows]


def rendered(markdown):
    return Document(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
