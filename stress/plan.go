package stress

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/subpy/subpy/internal/tools/schedule"
)

// A suspect is an order that is worth trying: the thread that imports first is pre-empted at a visit, and perhaps the next at another.
// For a script, the modules are empty.
type suspect struct {
	first, second string
	targets       [2]visit // the second may be zero
}

// A lead is a reason for some suspects, such as one variable or one cycle of imports.
type lead struct {
	rank     int // the lower come first
	suspects []suspect
}

// The ranks of leads.
const (
	rankImports = iota
	rankGlobals
	rankObjects
)

// suspects is a plan in the making.
type suspects struct {
	leads []*lead
	byKey map[string]*lead
	known map[suspect]bool
}

// add keeps only the first few suspects of a lead.
func (all *suspects) add(key string, rank int, found suspect) {
	const most = 24
	l := all.byKey[key]
	if l == nil {
		l = &lead{rank: rank}
		all.byKey[key], all.leads = l, append(all.leads, l)
	}
	if found.targets[0].nth > 0 && !all.known[found] && len(l.suspects) < most {
		all.known[found], l.suspects = true, append(l.suspects, found)
	}
}

// inOrder takes a suspect from each lead in turn, so that a short search tries them all.
func (all *suspects) inOrder() (plan []suspect) {
	const headStart = 4 // in rounds, for each rank
	slices.SortStableFunc(all.leads, func(a, b *lead) int { return a.rank - b.rank })
	for round := 0; len(plan) < len(all.known); round++ {
		for _, l := range all.leads {
			if i := round - headStart*max(l.rank-rankGlobals, 0); i >= 0 && i < len(l.suspects) {
				plan = append(plan, l.suspects[i])
			}
		}
	}
	return plan
}

func atStartOf(module string) [2]visit {
	return [2]visit{{spot{what: "run module", module: module}, 1}}
}

// suspectImports adds the orders in which one thread needs a module that another has begun.
func (s *search) suspectImports() {
	g := &s.graph
	for _, m := range g.modules {
		switch {
		case s.stage.has(m.name):
		case s.pool != nil:
			s.suspectImportsBy(m)
		case s.script != "":
			if !m.isEarly {
				s.suspects.add(m.name, rankImports, suspect{targets: atStartOf(m.name)})
			}
		default:
			for _, pair := range s.entriesFor(m.name, "") {
				s.suspects.add(m.name, rankImports, suspect{pair[0], pair[1], atStartOf(m.name)})
			}
		}
	}
}

func (s *search) isPooled(name string) bool {
	_, found := slices.BinarySearch(s.pool, name)
	return found
}

func (s *search) suspectImportsBy(m *module) {
	const mostSubmodules = 6
	g := &s.graph
	if !s.isPooled(m.name) {
		return
	}
	after := parentOf(m.name)
	if m.name == s.pool[0] {
		after = ""
	}
	var submodules []string
	for name := range g.reach(m.name, after) {
		if name != m.name && isWithin(name, m.name) && s.isPooled(name) {
			submodules = append(submodules, name)
		}
	}
	slices.SortFunc(submodules, func(a, b string) int {
		return slices.Index(g.modules, g.byName[a]) - slices.Index(g.modules, g.byName[b])
	})
	for _, name := range submodules[:min(len(submodules), mostSubmodules)] {
		s.suspects.add("package "+m.name, rankImports, suspect{m.name, name, atStartOf(m.name)})
	}
	for _, name := range m.imports {
		if isPossible, _, isMutual := g.overlap(m.name, name); isPossible && isMutual && s.isPooled(name) {
			key := "cycle " + g.knot(m.name, commonPackage(m.name, name))
			s.suspects.add(key, rankImports, suspect{m.name, name, atStartOf(m.name)})
			s.suspects.add(key, rankImports, suspect{name, m.name, atStartOf(name)})
		}
	}
}

// entriesFor returns the pairs of entries of which the first runs the body of module a, and the second that of b. Either may be empty, for any.
func (s *search) entriesFor(a, b string) (pairs [][2]string) {
	if s.pool != nil {
		if s.isPooled(a) && s.isPooled(b) {
			pairs = append(pairs, [2]string{a, b})
		}
		return pairs
	}
	if s.script != "" {
		return [][2]string{{}}
	}
	for i, first := range s.entries {
		for j, second := range s.entries {
			if i != j && (a == "" || s.graph.reach(first, "")[a]) && (b == "" || s.graph.reach(second, "")[b]) {
				pairs = append(pairs, [2]string{first, second})
			}
		}
	}
	return pairs
}

// mayRace reports whether two touches of a serial run, in their order there, conflict and could have come the other way round.
func (s *search) mayRace(early, late touch) bool {
	switch {
	case !early.writes && !late.writes, early.imported != "" && late.imported != "":
		return false
	case early.within == "" || late.within == "":
		return early.thread != late.thread
	}
	isPossible, earlyNeedsLate, lateNeedsEarly := s.graph.overlap(early.within, late.within)
	return isPossible && (earlyNeedsLate || !lateNeedsEarly)
}

// suspectTouches adds the orders that pre-empt a thread just before or after it touches what another does.
func (s *search) suspectTouches(rec *recording) {
	const mostPairs = 12 // of one variable
	for _, h := range rec.ordered {
		rank, pairs := rankObjects, 0
		if h.owner == rec.modules || h.owner == rec.path || h.label != "" && (h.name != "" || s.pool == nil) || h.isUsersLock {
			rank = rankGlobals
		}
		for i, early := range h.touches {
			for _, late := range h.touches[i+1:] {
				if pairs < mostPairs && s.mayRace(early, late) {
					pairs++
					s.suspectPair(h, rank, early, late)
				}
			}
		}
	}
}

func (s *search) suspectPair(h *history, rank int, early, late touch) {
	// Variables that one line writes, such as an attribute of each of many objects, are one lead.
	user := early
	if user.imported != "" || !user.writes && late.imported == "" {
		user = late
	}
	key := h.label
	if user.code != nil {
		key = fmt.Sprint(user.code.Filename.Text(), user.code.LineAt(user.offset))
	}
	for _, pair := range [][2]touch{{early, late}, {late, early}} {
		a, b := pair[0], pair[1]
		for _, entries := range s.entriesFor(a.within, b.within) {
			for _, targets := range [][2]visit{{a.gap.after}, {a.gap.before}, {a.gap.after, b.gap.after}, {a.gap.before, b.gap.before}} {
				if a.imported == "" || targets[1].nth > 0 {
					s.suspects.add(key, rank, suspect{entries[0], entries[1], targets})
				}
			}
		}
	}
}

// makePlan ends the survey.
func (s *search) makePlan() {
	for _, name := range s.pool {
		if !s.graph.reach(s.pool[0], "")[name] {
			s.unloaded = append(s.unloaded, name)
		}
	}
	if s.config.Strategy == PCT {
		for _, rec := range s.sweeps {
			s.suspectTouches(rec)
		}
		s.suspectImports()
		s.plan = s.suspects.inOrder()
	}
	s.sweeps = nil
	for number := s.config.Shard.Index; number <= 2*len(s.plan); number += s.config.Shard.Count {
		if _, ok := s.suspectFor(number); ok {
			s.report.Coverage.Suspects++
		}
	}
}

// suspectFor returns the suspect that a schedule tries. Three in four do, until there is none left.
func (s *search) suspectFor(number int) (_ suspect, ok bool) {
	const randomEvery = 4
	if i := number - number/randomEvery - 1; number%randomEvery != 0 && i < len(s.plan) {
		return s.plan[i], true
	}
	return suspect{}, false
}

// trialFor returns a schedule, which depends only on the survey, the seed and its number. That counts from 1.
func (s *search) trialFor(number int) trial {
	random := rand.New(rand.NewPCG(s.config.Seed, uint64(number)*0x9E3779B97F4A7C15))
	if aim, ok := s.suspectFor(number); ok {
		return s.aimedTrial(aim, random)
	}
	return s.randomTrial(random)
}

// threadOf returns the identifier of the thread for the entry at an index.
func threadOf(entry int) uint64 { return uint64(entry) + 2 }

func (s *search) aimedTrial(aim suspect, random *rand.Rand) trial {
	t := trial{stage: s.stage, entries: s.entries, targets: aim.targets[:1]}
	if aim.targets[1].nth > 0 {
		t.targets = aim.targets[:]
	}
	if s.pool != nil {
		t.entries = []string{aim.first, aim.second}
		t.stage = s.stageFor(t.entries)
	}
	var favourites []uint64
	if s.script == "" {
		favourites = []uint64{threadOf(slices.Index(t.entries, aim.first)), threadOf(slices.Index(t.entries, aim.second))}
	}
	t.aimed = func(isTarget func(*schedule.Point) bool) schedule.Policy {
		return schedule.NewAimed(random, favourites, isTarget)
	}
	return t
}

// stageFor returns the warm stage, unless one of some modules of the pool is loaded there.
func (s *search) stageFor(entries []string) *stage {
	if loaded := s.graph.reach(s.pool[0], ""); slices.ContainsFunc(entries, func(name string) bool { return loaded[name] }) {
		return s.stage
	}
	return s.warmStage
}

func (s *search) randomTrial(random *rand.Rand) trial {
	t := trial{stage: s.stage, entries: s.entries}
	if s.pool != nil {
		from, count := s.pool, 2+random.IntN(4)/3
		if len(s.unloaded) >= 2 && random.IntN(8) > 0 { // a race with the package itself has few shapes
			from = s.unloaded
		}
		t.entries = nil
		for _, i := range random.Perm(len(from))[:min(count, len(from))] {
			t.entries = append(t.entries, from[i])
		}
		t.stage = s.stageFor(t.entries)
	}
	sizes := []schedule.Estimate{s.scriptSize, {Steps: s.scriptSize.Steps / 2, Checkpoints: s.scriptSize.Checkpoints / 2}}
	var favourites []uint64
	if s.script == "" {
		sizes = nil
		for _, i := range random.Perm(len(t.entries)) {
			favourites, sizes = append(favourites, threadOf(i)), append(sizes, s.sizeOf(t.stage, t.entries[i]))
		}
	}
	if s.config.Strategy == Random {
		t.policy = schedule.NewRandom(random, schedule.Estimate{Steps: sizes[0].Steps + sizes[1].Steps})
		return t
	}
	stretches := make([]schedule.Estimate, 1+random.IntN(s.config.Preemptions))
	for i := range stretches {
		stretches[i] = sizes[i%len(sizes)]
	}
	t.policy = schedule.NewPCT(random, favourites, stretches)
	return t
}

// sizeOf estimates the steps of importing a module on a stage.
func (s *search) sizeOf(st *stage, entry string) schedule.Estimate {
	size, _ := s.measure(st, entry)
	return cmp.Or(size, unknownSize)
}

func (s *search) workOf(st *stage, entry string) int64 {
	size, modules := s.measure(st, entry)
	return work(size.Steps, modules)
}

func (s *search) measure(st *stage, entry string) (size schedule.Estimate, modules int) {
	const stepsToLoad = 12 // which the graph counts for the importer, and an entry has none
	for name := range s.graph.reach(entry, "") {
		if !st.has(name) {
			own := s.graph.byName[name].size
			size.Steps, size.Checkpoints, modules = size.Steps+own.Steps, size.Checkpoints+own.Checkpoints, modules+1
		}
	}
	if modules > 0 {
		size.Steps += stepsToLoad
	}
	return size, modules
}
