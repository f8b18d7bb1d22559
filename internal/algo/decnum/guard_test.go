package decnum

import (
	"errors"
	"testing"
)

var errStop = errors.New("stop")

// impatient gives up after some polls.
type impatient struct {
	unguarded
	polls int
}

func (g *impatient) Poll() error {
	if g.polls--; g.polls < 0 {
		return errStop
	}
	return nil
}

func TestLongOperationsCanBeAbandoned(t *testing.T) {
	for name, op := range map[string]func(*Calc){
		"divide":   func(c *Calc) { c.Divide(one(), FromInt(3)) },
		"sqrt":     func(c *Calc) { c.Sqrt(FromInt(2)) },
		"exp":      func(c *Calc) { c.Exp(one()) },
		"ln":       func(c *Calc) { c.Ln(FromInt(2)) },
		"power":    func(c *Calc) { c.Power(FromInt(2), Unit(-1)) },
		"powerMod": func(c *Calc) { c.PowerMod(FromInt(2), Unit(MaxEmax), FromInt(7)) },
	} {
		c := Calc{Context: Widest(), Guard: &impatient{polls: 3}}
		c.Prec = 10_000_000
		if err := c.Run(func() { op(&c) }); !errors.Is(err, errStop) {
			t.Errorf("%s returned %v", name, err)
		}
	}
}

func TestShortNumbersNeedNoAllocation(t *testing.T) {
	c := Calc{Context: Context{Prec: 28, Emin: -99, Emax: 99}, Guard: unguarded{}}
	x, y := c.Parse("1234.56"), c.Parse("0.0675")
	if n := testing.AllocsPerRun(10, func() { c.Order(c.Add(x, c.Quantize(c.Multiply(x, y), x)), y) }); n != 0 {
		t.Errorf("made %v allocations", n)
	}
}
