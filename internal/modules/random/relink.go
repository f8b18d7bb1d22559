package random

import "github.com/subpy/subpy/internal/engine/object"

// No two copies of a template may have the same sequence, unless the script chose it.
func (g *generator) relinkMore(c *object.Copier) {
	if !c.IsFreezing() || !g.isFromSystem {
		return
	}
	g.source, g.needsEntropy = twister{}, true
	c.Afterwards(func() {
		if self := g.Value(); self.Type().HasAttrs() && !self.OwnAttr(names.gauss_next).IsNull() { // drawn, and not yet given
			c.Thread().SetOwnAttr(self, names.gauss_next, object.None)
		}
	})
}
