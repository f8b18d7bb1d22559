package gateway

import "github.com/subpy/subpy/internal/engine/object"

// A request is its server's, so a template cannot have one that an application has kept.
func refuseRequest(c *object.Copier, isKept bool) {
	if isKept {
		c.Refuse("part of an HTTP request")
	}
}

func (l *link) relinkMore(c *object.Copier)      { refuseRequest(c, l.task != nil || l.start != nil) }
func (r *responder) relinkMore(c *object.Copier) { refuseRequest(c, r.x != nil) }
func (in *input) relinkMore(c *object.Copier)    { refuseRequest(c, in.x != nil) }

func (p *port) relinkMore(c *object.Copier) {
	if p.loop != nil {
		c.Refuse("part of an HTTP server's event loop")
	}
}
