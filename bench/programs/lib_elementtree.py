"""ElementTree: building, writing, parsing, searching and streaming a catalogue."""

import io
from xml.etree import ElementTree

SPACES = {"m": "urn:example:media"}

catalogue = ElementTree.Element("catalogue")
for n in range(2500):
    book = ElementTree.SubElement(catalogue, "book", id=f"b{n}", language=("en", "de", "fr")[n % 3])
    ElementTree.SubElement(book, "title").text = f"Salt & Pepper, volume {n}"
    ElementTree.SubElement(book, "price", currency="EUR").text = str(5 + n % 40)
    ElementTree.SubElement(book, "{urn:example:media}cover", {"width": str(n % 300)})
    for k in range(n % 3):
        ElementTree.SubElement(book, "author").text = f"Émile {k}"
ElementTree.indent(catalogue)

total = 0
for _ in range(3):
    document = ElementTree.tostring(catalogue, encoding="utf-8")
    for _ in range(3):
        root = ElementTree.fromstring(document)
        total += sum(int(book.findtext("price", "0")) for book in root.iter("book") if book.get("language") != "fr")
        total += len(root.findall("book[@language='de']/author")) + len(root.findall(".//m:cover", SPACES))
        total += sum(map(len, root.itertext()))
    for _event, element in ElementTree.iterparse(io.BytesIO(document)):
        if element.tag == "book":
            total += len(element)
            element.clear()
print(len(document), total)
