package sweep

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tooltape/tooltape/internal/text/lists"
)

// This file makes a sweep's random choices. If any of its results change, so do
// the requests, and existing recordings stop replaying.

func hash(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:])
}

// mix scrambles x with the final step of SplitMix64. Different inputs always
// give different outputs, so a shuffle never has to break a tie.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// shuffled returns items in an order that depends only on their keys and salt.
// Adding an item therefore leaves the others in the same order.
func shuffled[T interface{ shuffleKey() uint64 }](items []T, salt uint64) []T {
	type entry struct {
		sortKey uint64
		index   int
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entry{mix(item.shuffleKey() ^ salt), i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.sortKey, b.sortKey) })
	result := make([]T, len(items))
	for i, e := range entries {
		result[i] = items[e.index]
	}
	return result
}

type drawKey struct {
	target *tool
	trial  int
	seed   int64
}

// A draw holds the random choices for one target in one trial. Every cell
// builds its list from the same draw, so two cells differ only in their levels
// and can be compared as a pair.
type draw struct {
	target     *tool
	neighbours map[string][]*tool // by similarity
	// fillerFamilies are the families that fillers come from. Each is outside the target's
	// domain and contains none of the neighbours.
	fillerFamilies []*family
	// positions say how far down the list the target and each neighbour go, as
	// fractions of 2^64.
	positions [minList]uint64
	// variantSalt picks tools within a family, and orderSalt orders the fillers.
	variantSalt, orderSalt uint64
	// historySalt orders the tools that earlier requests ask for.
	historySalt uint64
}

// maxCachedDraws can be small because callers visit items in plan order, where
// the items of one draw are next to each other.
const maxCachedDraws = 1024

// draw returns the item's draw, from the cache if it is there.
func (g *Grid) draw(it Item) *draw {
	key := drawKey{g.byName[it.Target], it.Trial, it.Seed}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.draws[key] == nil {
		if len(g.draws) == maxCachedDraws {
			clear(g.draws)
		}
		g.draws[key] = g.newDraw(key)
	}
	return g.draws[key]
}

func (g *Grid) newDraw(key drawKey) *draw {
	target := key.target
	salt := func(purpose string) uint64 {
		return hash(fmt.Sprintf("%d/%d/%s/%s", key.seed, key.trial, target.Name, purpose))
	}
	d := &draw{target: target, variantSalt: salt("variants"), orderSalt: salt("order"), historySalt: salt("history")}
	for i := range d.positions {
		d.positions[i] = salt(fmt.Sprint("place", i))
	}
	var sameDomain, otherDomains []*family
	for _, f := range shuffled(g.families, salt("families")) {
		if f.domain != target.family.domain {
			otherDomains = append(otherDomains, f)
		} else if f != target.family {
			sameDomain = append(sameDomain, f)
		}
	}
	siblings := slices.DeleteFunc(shuffled(target.family.tools, d.variantSalt), func(t *tool) bool { return t == target })
	d.neighbours = map[string][]*tool{
		"near":     siblings[:neighbours],
		"related":  d.oneOfEach(sameDomain[:neighbours]),
		"distinct": d.oneOfEach(otherDomains[:neighbours]),
	}
	d.fillerFamilies = otherDomains[neighbours:]
	return d
}

// oneOfEach picks one tool from each family.
func (d *draw) oneOfEach(families []*family) []*tool {
	return lists.Map(families, func(f *family) *tool {
		return slices.MinFunc(f.tools, func(a, b *tool) int {
			return cmp.Compare(mix(a.key^d.variantSalt), mix(b.key^d.variantSalt))
		})
	})
}

// fillers returns n fillers in list order. A sparse list takes one tool from
// each family, and a crowded list takes whole families. Their tools are
// shuffled apart, or the target's family would stand out as the only scattered one.
func (d *draw) fillers(n int, density string) []*tool {
	if density == "sparse" {
		return shuffled(d.oneOfEach(d.fillerFamilies[:n]), d.orderSalt)
	}
	var tools []*tool
	for i := 0; len(tools) < n; i++ {
		tools = append(tools, shuffled(d.fillerFamilies[i].tools, d.variantSalt)...)
	}
	return shuffled(tools[:n], d.orderSalt)
}

// list returns a cell's tools in order. slots holds the index of the target,
// followed by those of its neighbours.
func (d *draw) list(c Cell) (tools []*tool, slots []int) {
	if c.Count == 1 {
		return []*tool{d.target}, []int{0}
	}
	tools = make([]*tool, c.Count)
	for i, t := range append([]*tool{d.target}, d.neighbours[c.Similarity]...) {
		// positions[i] is a fraction of 2^64. Multiply it by the number of free slots: the
		// high 64 bits are the number of free slots to skip.
		skip, _ := bits.Mul64(d.positions[i], uint64(c.Count-i))
		slot := 0
		for ; tools[slot] != nil || skip > 0; slot++ {
			if tools[slot] == nil {
				skip--
			}
		}
		tools[slot] = t
		slots = append(slots, slot)
	}
	fillers := d.fillers(c.Count-minList, c.Density)
	for i := range tools {
		if tools[i] == nil {
			tools[i] = fillers[0]
			fillers = fillers[1:]
		}
	}
	return tools, slots
}

// others returns a cell's tools without the target, in the order in which earlier
// requests ask for them. A neighbour's turn depends on its place among the three
// and not on its name, so the histories of two tiers differ only in the neighbours.
func (d *draw) others(c Cell) []*tool {
	type turn struct {
		keyed
		tool *tool
	}
	var turns []turn
	for i, t := range d.neighbours[c.Similarity] {
		turns = append(turns, turn{keyed{uint64(i)}, t})
	}
	for _, t := range d.fillers(c.Count-minList, c.Density) {
		turns = append(turns, turn{t.keyed, t})
	}
	return lists.Map(shuffled(turns, d.historySalt), func(t turn) *tool { return t.tool })
}
