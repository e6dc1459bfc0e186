"""The parts of a self-contained HTML page. Each escapes the text that it is given."""

from html import escape
from pathlib import Path


def banner(verdict: str, heading: str, *details: str) -> str:
    lines = "".join(f"<div>{escape(line)}</div>" for line in details)
    return f'<div class="verdict {verdict}"><strong>{escape(heading)}</strong>{lines}</div>'


def facts(named: dict[str, str]) -> str:
    items = (f"<dt>{escape(name)}</dt><dd>{escape(value)}</dd>" for name, value in named.items())
    return f"<dl>{''.join(items)}</dl>"


def section(heading: str, remark: str, content: str) -> str:
    return content and f"<section><h2>{heading}</h2><p>{escape(remark)}</p>\n{content}</section>"


def document(title: str, *parts: str) -> str:
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\';'
        " style-src 'unsafe-inline'\">",
        f"<title>{title}</title>",
        f"<style>\n{Path(__file__).with_name('page.css').read_text()}</style>",
        f"<h1>{title}</h1>",
    ]
    return "\n".join([*head, *filter(None, parts), "</html>\n"])
