package idcache_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/subpy/subpy/idcache"
)

func ExampleTable() {
	type symbol struct{ name string }
	shared := idcache.NewShared(map[string]*symbol{"self": {"self"}})
	a := idcache.Table[*symbol]{Shared: shared}
	b := idcache.Table[*symbol]{Shared: shared}

	x := a.Intern("x", &symbol{"x"})
	fmt.Println(x == a.Intern("x", &symbol{"x"}))
	fmt.Println(x == b.Intern("x", &symbol{"x"}))
	fmt.Println(a.Intern("self", &symbol{"self"}) == b.Intern("self", &symbol{"self"}))
	// Output:
	// true
	// false
	// true
}

func TestFirstValueStaysUntilDeleted(t *testing.T) {
	var table idcache.Table[int]
	if _, ok := table.Lookup("x"); ok {
		t.Fatal("the zero table is not empty")
	}
	table.Intern("x", 1)
	if got := table.Intern("x", 2); got != 1 {
		t.Errorf("second Intern = %d, want 1", got)
	}
	table.Delete("x")
	if got := table.Intern("x", 3); got != 3 {
		t.Errorf("Intern after Delete = %d, want 3", got)
	}
}

func TestSharedNamesAreNeverOwned(t *testing.T) {
	names := map[string]int{"self": 1}
	table := idcache.Table[int]{Shared: idcache.NewShared(names)}
	names["self"] = 9
	table.Delete("self")
	if got := table.Intern("self", 2); got != 1 {
		t.Errorf("shared name = %d, want 1", got)
	}
	table.Intern("x", 3)
	if got := maps.Collect(table.All()); table.Len() != 1 || !maps.Equal(got, map[string]int{"x": 3}) {
		t.Errorf("owned names = %v, want x alone", got)
	}
}
