package bytecode

import "sort"

// CleanupUnits reports, for each two-byte unit of the code, whether it belongs to an except clause, a finally
// block, or the entry or exit of a with statement. It returns nil if none does, or the code is malformed.
//
// Only the copy of such code that runs on an exception can be told from the exception table. The copies
// that run otherwise are found by having the same source positions.
func (c *Code) CleanupUnits() []bool {
	table, err := c.Handlers()
	if err != nil || len(table) == 0 {
		return nil
	}
	h := handlerChains{c, table, map[int]bool{}}
	positions := map[Position]bool{}
	for r := range c.Positions() {
		if r.Line >= 0 && h.isHandling(h.covering(r.Start)) {
			positions[r.Position] = true
		}
	}
	units := make([]bool, len(c.Instructions)/2)
	for r := range c.Positions() {
		if positions[r.Position] || h.isHandling(h.covering(r.Start)) {
			for i := r.Start / 2; i < min(r.End/2, len(units)); i++ {
				units[i] = true
			}
		}
	}
	return units
}

type handlerChains struct {
	code  *Code
	table []Handler
	known map[int]bool // by target
}

// covering returns the target of the entry that protects an offset, or -1.
func (h *handlerChains) covering(offset int) int {
	i := sort.Search(len(h.table), func(i int) bool { return h.table[i].End > offset })
	if i == len(h.table) || h.table[i].Start > offset || h.table[i].Target >= len(h.code.Instructions) {
		return -1
	}
	return h.table[i].Target
}

// isHandling reports whether code that unwinds to target runs while an exception is being handled. Such code
// is protected, at some remove, by the block that restores the previous exception, which begins with Copy.
func (h *handlerChains) isHandling(target int) (answer bool) {
	var chain []int
	for target >= 0 {
		var isKnown bool
		if answer, isKnown = h.known[target]; isKnown {
			break
		}
		chain, h.known[target] = append(chain, target), false // which also ends a forged cycle
		op := Op(h.code.Instructions[target])
		if answer = op == Copy; answer {
			break
		}
		if target = h.covering(target); op == PushExcInfo && target >= 0 {
			target = h.covering(target) // that block protects the handler, and not the statement's body
		}
	}
	for _, link := range chain {
		h.known[link] = answer
	}
	return answer
}
