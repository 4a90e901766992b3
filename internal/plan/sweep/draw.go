package sweep

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

// Any change to this file changes the requests of every recorded sweep.

func hash(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.BigEndian.Uint64(sum[:])
}

// mix is SplitMix64's finaliser. It is one-to-one, so distinct keys never tie.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

type hashed interface{ hash() uint64 }

// shuffled returns items in an order that depends on salt and their keys
// alone: adding an item never moves one of the others past another.
func shuffled[T hashed](items []T, salt uint64) []T {
	type ticket struct {
		number uint64
		index  int
	}
	tickets := make([]ticket, len(items))
	for i, item := range items {
		tickets[i] = ticket{mix(item.hash() ^ salt), i}
	}
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.number, b.number) })
	out := make([]T, len(items))
	for i, t := range tickets {
		out[i] = items[t.index]
	}
	return out
}

type drawKey struct {
	target *tool
	trial  int
	seed   int64
}

// A draw is all that is random about one target in one trial. Every cell
// takes its list from the same draw, which is what pairs the contrasts.
type draw struct {
	target *tool
	tiers  map[string][]*tool
	// spare is the outside families that the distinct tier left for fillers.
	spare []*family
	// places are the target's and the neighbours' positions, as fractions of 2^64.
	places                 [core]uint64
	variantSalt, orderSalt uint64
}

// maxDraws bounds the cache. Items come in plan order, so few are needed at once.
const maxDraws = 1024

func (g *Grid) draw(it Item) *draw {
	key := drawKey{g.byName[it.Target], it.Trial, it.Seed}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.draws[key] == nil {
		if len(g.draws) == maxDraws {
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
	d := &draw{target: target, variantSalt: salt("variants"), orderSalt: salt("order")}
	for i := range d.places {
		d.places[i] = salt(fmt.Sprint("place", i))
	}
	var inside, outside []*family
	for _, f := range shuffled(g.families, salt("families")) {
		if f.domain != target.family.domain {
			outside = append(outside, f)
		} else if f != target.family {
			inside = append(inside, f)
		}
	}
	siblings := slices.DeleteFunc(shuffled(target.family.tools, d.variantSalt), func(t *tool) bool { return t == target })
	d.tiers = map[string][]*tool{
		"near":     siblings[:neighbours],
		"related":  d.oneOfEach(inside[:neighbours]),
		"distinct": d.oneOfEach(outside[:neighbours]),
	}
	d.spare = outside[neighbours:]
	return d
}

func (d *draw) oneOfEach(families []*family) []*tool {
	tools := make([]*tool, len(families))
	for i, f := range families {
		tools[i] = slices.MinFunc(f.tools, func(a, b *tool) int {
			return cmp.Compare(mix(a.key^d.variantSalt), mix(b.key^d.variantSalt))
		})
	}
	return tools
}

// fillers returns n fillers in list order. Crowded families are scattered like
// the neighbours, or the target's would be the only one that is not in a block.
func (d *draw) fillers(n int, density string) []*tool {
	if density == "sparse" {
		return shuffled(d.oneOfEach(d.spare[:n]), d.orderSalt)
	}
	var tools []*tool
	for i := 0; len(tools) < n; i++ {
		tools = append(tools, shuffled(d.spare[i].tools, d.variantSalt)...)
	}
	return shuffled(tools[:n], d.orderSalt)
}

// list returns a cell's tools, and the indexes of the target and the neighbours.
func (d *draw) list(c Cell) (tools []*tool, slots []int) {
	if c.Count == 1 {
		return []*tool{d.target}, []int{0}
	}
	tools = make([]*tool, c.Count)
	for i, t := range append([]*tool{d.target}, d.tiers[c.Similarity]...) {
		// Scale the place to the free slots, and find the free slot of that number.
		skip, _ := bits.Mul64(d.places[i], uint64(c.Count-i))
		slot := 0
		for ; tools[slot] != nil || skip > 0; slot++ {
			if tools[slot] == nil {
				skip--
			}
		}
		tools[slot], slots = t, append(slots, slot)
	}
	fillers := d.fillers(c.Count-core, c.Density)
	for i := range tools {
		if tools[i] == nil {
			tools[i], fillers = fillers[0], fillers[1:]
		}
	}
	return tools, slots
}
