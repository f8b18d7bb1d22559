package expat

import (
	"slices"
	"strings"
)

const (
	xmlNamespace   = "http://www.w3.org/XML/1998/namespace"
	xmlnsNamespace = "http://www.w3.org/2000/xmlns/"

	// uriPunctuation is what RFC 3986 allows in a URI, apart from letters and digits.
	uriPunctuation = "-._~%!$&'()*+,;=:/?#[]@"
)

// A binding is what a prefix meant before an element declared it.
type binding struct{ prefix, uri string }

// applyNamespaces takes the declarations out of p.attrs, and qualifies the other names.
// It returns how many of the specified attributes are left.
func (p *Parser) applyNamespaces(specified int) (left int) {
	if !slices.ContainsFunc(p.attrs, func(a Attribute) bool { return a.Name == "xmlns" || strings.IndexByte(a.Name, ':') >= 0 }) {
		return specified
	}
	kept := p.attrs[:0]
	for i, a := range p.attrs {
		if before, prefix, _ := strings.Cut(a.Name, ":"); before == "xmlns" {
			p.bind(strings.Clone(prefix), strings.Clone(a.Value))
			continue
		}
		if kept = append(kept, a); i < specified {
			left++
		}
	}
	p.attrs = kept
	for i, a := range kept {
		kept[i].Name = p.qualify(a.Name, false)
	}
	if repeated(kept) >= 0 {
		p.fail(errDuplicateAttribute, p.start)
	}
	return left
}

func (p *Parser) bind(prefix, uri string) {
	switch {
	case prefix != "" && uri == "":
		p.fail(errUndeclaringPrefix, p.start)
	case prefix == "xmlns":
		p.fail(errReservedPrefixXMLNS, p.start)
	case prefix == "xml" && uri != xmlNamespace:
		p.fail(errReservedPrefixXML, p.start)
	case prefix != "xml" && uri == xmlNamespace, uri == xmlnsNamespace:
		p.fail(errReservedNamespaceURI, p.start)
	case p.separator != "" && strings.Contains(uri, p.separator) &&
		!isNameRune(rune(p.separator[0])) && !strings.Contains(uriPunctuation, p.separator):
		p.fail(errSyntax, p.start) // the client could not take the name apart
	}
	p.keep(elementSize + len(uri))
	p.shadowed = append(p.shadowed, binding{prefix, p.bindings[prefix]})
	p.bindings[prefix] = uri
	p.emit(StartNamespaceDecl, optionalArg(prefix), optionalArg(uri))
}

// unbind undoes all but the first count declarations.
func (p *Parser) unbind(count int) {
	for len(p.shadowed) > count {
		b := p.shadowed[len(p.shadowed)-1]
		p.shadowed = p.shadowed[:len(p.shadowed)-1]
		p.kept -= elementSize + len(p.bindings[b.prefix])
		if p.bindings[b.prefix] = b.uri; b.uri == "" {
			delete(p.bindings, b.prefix)
		}
		p.emit(EndNamespaceDecl, optionalArg(b.prefix))
	}
}

func (p *Parser) qualify(name string, isElement bool) string {
	prefix, local, prefixed := strings.Cut(name, ":")
	if !prefixed {
		prefix, local = "", name
	}
	if !prefixed && (!isElement || len(p.shadowed) == 0 && p.role == document) { // nothing has been declared
		return name
	}
	uri := p.bindings[prefix]
	switch {
	case prefixed && uri == "":
		p.fail(errUnboundPrefix, p.start)
	case uri == "":
		return name
	}
	if len(uri) > elementSize {
		p.check(p.client.Reserve(len(uri)))
	}
	if prefixed && p.Triplets && p.separator != "" {
		return uri + p.separator + local + p.separator + prefix
	}
	return p.join(uri, local)
}

// join is uri + separator + local. A document has few such names, so it mostly allocates nothing.
func (p *Parser) join(uri, local string) string {
	size := len(uri) + len(p.separator) + len(local)
	if size > elementSize || local == "" {
		return uri + p.separator + local
	}
	if p.qualified == nil {
		p.qualified = new([64]string)
		p.keep(len(p.qualified) * elementSize / 4)
	}
	slot := &p.qualified[(size+7*int(local[0])+31*int(local[len(local)-1]))%len(p.qualified)]
	if name := *slot; len(name) != size || !strings.HasPrefix(name, uri) || name[len(uri):size-len(local)] != p.separator || !strings.HasSuffix(name, local) {
		*slot = uri + p.separator + local
	}
	return *slot
}
