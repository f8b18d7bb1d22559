package main

import (
	"context"
	"errors"
	"runtime/pprof"
	"sync"
	"testing/fstest"
	"time"

	"github.com/subpy/subpy/interp"
	"github.com/subpy/subpy/runtime"
)

// What the service and each tenant may use.
const (
	maxTenants       = 100
	poolSize         = 2
	maxWaitingChecks = 32
	maxMemory        = 32 << 20 // for each interpreter
)

var (
	errNoTenant = errors.New("no such tenant")
	errFull     = errors.New("no room for another tenant")
)

// A registry gives each tenant a pool, so that one tenant's queue never holds up another's.
//
// Its interpreters come in three layers. The base has the library modules that rules often use. A tenant's template is a copy
// of that with its rules loaded. Each check gets a copy of the tenant's, so it sees nothing of any other order.
type registry struct {
	runtime *runtime.Runtime
	base    *runtime.Template
	shop    *interp.Module
	timeout time.Duration

	mu    sync.Mutex
	pools map[string]*runtime.Pool
}

func newRegistry(rt *runtime.Runtime, timeout time.Duration) (*registry, error) {
	shop, err := newShopModule()
	if err != nil {
		return nil, err
	}
	base, err := newBase(context.Background(), rt)
	if err != nil {
		return nil, err
	}
	return &registry{runtime: rt, base: base, shop: shop, timeout: timeout, pools: map[string]*runtime.Pool{}}, nil
}

// newBase returns what all tenants start from. Each can read all of it, so it must hold no secret.
func newBase(ctx context.Context, rt *runtime.Runtime) (*runtime.Template, error) {
	in, err := rt.NewInterpreter(ctx, interp.Config{})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if err := in.Exec(ctx, "import dataclasses, datetime, json, re"); err != nil {
		return nil, err
	}
	return rt.NewTemplate(ctx, in)
}

// store gives a tenant new rules, unless they fail to load.
//
// It makes a new pool and does not reload the old one. Uploads that come at once then share no files,
// and rules that prove broken are stored nowhere.
func (r *registry) store(ctx context.Context, tenant string, source []byte) error {
	pool, err := r.runtime.NewPool(ctx, runtime.PoolConfig{
		Name: tenant, Size: poolSize, MaxWaiting: maxWaitingChecks,
		Template: r.base, Preload: r.load, MaxUses: 1,
		Interpreter: interp.Config{
			Path:    []string{"/tenant"},
			Mounts:  []interp.Mount{{At: "/tenant", FS: fstest.MapFS{"rules.py": {Data: source}}}},
			Modules: []*interp.Module{r.shop},
			Limits:  interp.Limits{Memory: maxMemory, Threads: 1, Children: 1, OpenFiles: 16, Recursion: 1000},
		},
	})
	if err != nil {
		return err
	}
	unwanted, err := r.swap(tenant, pool)
	r.retire(unwanted)
	return err
}

// load prepares a tenant's template. Importing runs the tenant's code, so it needs a deadline too.
func (r *registry) load(ctx context.Context, in *interp.Interpreter) error {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	return in.Exec(ctx, "from rules import check\nif not callable(check): raise TypeError('check must be a function')")
}

// swap makes pool the tenant's if there is room, and returns the pool that is left over, if any.
func (r *registry) swap(tenant string, pool *runtime.Pool) (*runtime.Pool, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old := r.pools[tenant]
	if old == nil && len(r.pools) >= maxTenants {
		return pool, errFull
	}
	r.pools[tenant] = pool
	return old, nil
}

// retire lets the checks that a pool has admitted finish. Each has a deadline of its own.
func (r *registry) retire(pool *runtime.Pool) {
	if pool != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 2*r.timeout)
		defer cancel()
		_ = pool.Shutdown(ctx) // if the rules would not end, the pool is closed all the same
	}
}

func (r *registry) remove(tenant string) error {
	r.mu.Lock()
	pool := r.pools[tenant]
	delete(r.pools, tenant)
	r.mu.Unlock()
	if pool == nil {
		return errNoTenant
	}
	r.retire(pool)
	return nil
}

func (r *registry) lookup(tenant string) (*runtime.Pool, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if pool := r.pools[tenant]; pool != nil {
		return pool, nil
	}
	return nil, errNoTenant
}

// check asks a tenant's rules about an order.
func (r *registry) check(ctx context.Context, tenant string, order Order) (Verdict, error) {
	ctx, cancel := context.WithTimeout(pprof.WithLabels(ctx, pprof.Labels("tenant", tenant)), r.timeout)
	defer cancel()
	var tried *runtime.Pool
	for {
		pool, err := r.lookup(tenant)
		if err != nil {
			return Verdict{}, err
		}
		if pool == tried {
			return Verdict{}, interp.ErrClosed
		}
		var verdict Verdict
		hasRun := false
		err = pool.Do(ctx, func(ctx context.Context, in *interp.Interpreter) (err error) {
			hasRun = true
			verdict, err = interp.Call[Verdict](ctx, in, "check", order)
			return err
		})
		if hasRun || !errors.Is(err, interp.ErrClosed) {
			return verdict, err
		}
		tried = pool // new rules have taken over since the lookup
	}
}
