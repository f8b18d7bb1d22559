"""Django's templates: inheritance, includes, loops, filters and escaping."""

import datetime
import zlib

import django  # type: ignore[import-not-found]
from django.conf import settings  # type: ignore[import-not-found]
from django.template import Context, Engine  # type: ignore[import-not-found]

SOURCES = {
    "base.html": "<title>{% block title %}Shop{% endblock %}</title><main>{% block body %}{% endblock %}</main>",
    "row.html": """<td>{{ product.name|title|truncatechars:20 }}</td><td>{{ product.price|floatformat:2 }}</td>
        <td>{{ product.tags|join:", "|default:"none" }}</td><td>{{ product.added|date:"Y-m-d" }}</td>""",
    "list.html": """{% extends "base.html" %}{% block title %}{{ block.super }}: {{ heading }}{% endblock %}
        {% block body %}<table>{% for product in products %}
          <tr class="{% cycle 'odd' 'even' %}"><th>{{ forloop.counter }}</th>{% include "row.html" %}
          <td>{% if product.stock > 3 %}{{ product.stock }} item{{ product.stock|pluralize }}
              {% elif product.stock %}few{% else %}sold out{% endif %}</td></tr>
        {% endfor %}</table>{% endblock %}""",
}

settings.configure(USE_I18N=False, USE_TZ=False)
django.setup()
in_memory = ("django.template.loaders.locmem.Loader", SOURCES)
engine = Engine(loaders=[("django.template.loaders.cached.Loader", [in_memory])])
products = [
    {
        "name": f"nuts & bolts <size {n}>",
        "price": n * 1.37,
        "tags": ["metal", "small", "new"][: n % 4],
        "added": datetime.date(2024, 1 + n % 12, 1 + n % 28),
        "stock": n % 9,
    }
    for n in range(50)
]
checksum = 0
for n in range(25):
    page = engine.get_template("list.html").render(Context({"heading": f"page {n}", "products": products}))
    checksum = zlib.crc32(page.encode(), checksum)
print(len(page), checksum)
