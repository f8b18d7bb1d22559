"""Turn Markdown and reStructuredText into HTML, and query and edit that with Beautiful Soup."""
import copy
import pickle

import markdown
from bs4 import BeautifulSoup
from docutils.core import publish_parts, publish_string

converter = markdown.Markdown(extensions=["extra", "toc", "smarty", "admonition", "codehilite"])
html = converter.convert("""\
[TOC]

# Café "menu"

Some *text* -- with a [link](/menu "Menu") and a note[^1].

| Dish | Price |
|------|------:|
| Soup | 4 |

!!! note
    <b>Raw</b> & escaped.

```python
print(1)
```

[^1]: The note.
""")
print(html, converter.toc_tokens)

soup = BeautifulSoup(html + "<p class='a b'>unclosed <i>tags", "html.parser")
print([a["href"] for a in soup.find_all("a")], soup.select_one("table td:nth-child(2)"), soup.h1.get_text())
soup.i.wrap(soup.new_tag("u", id="new"))
soup.table.decompose()
print(copy.copy(soup.select("p.a.b")[0]).prettify(), pickle.loads(pickle.dumps(soup)) == soup)

SOURCE = """\
Title
=====

:Author: Ann

A *paragraph* with a footnote [#]_, |name| and :math:`x^2`.

.. [#] The note.
.. |name| replace:: a substitution

.. csv-table:: Prices
   :header: Dish, Price

   Soup, 4

.. code:: python

   print(1)
"""
print(publish_parts(SOURCE, writer="html5")["body"])
print(publish_parts(SOURCE, writer="latex", settings_overrides={"use_latex_citations": True, "legacy_column_widths": False})["body"])
print(publish_string(SOURCE, writer="pseudoxml").decode())
