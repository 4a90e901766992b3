package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/lint"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/plan/sweep"
	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// SweepOptions are the flags that only a sweep has.
type SweepOptions struct {
	Catalog string // a path; empty for the recorded or the built-in one
	Public  bool
	// Levels lays the level flags that were given over the others. It is nil
	// if none was.
	Levels func(sweep.Levels) sweep.Levels
}

// chatToolCap is the most tools that OpenAI's Chat Completions takes.
const chatToolCap = 128

// Sweep runs a sweep.
func Sweep(ctx context.Context, o Options, so SweepOptions) (*cassettes.Recording, error) {
	r, err := begin(o, plan.Settings{})
	if err != nil {
		return nil, err
	}
	if r.past.Suite != nil {
		return nil, fmt.Errorf("%s holds a suite; continue it with `tooltape eval`, or name another cassette", o.Cassette)
	}
	r.unit, r.plan.Sweep = "item", new(plan.Sweep)
	if err := r.chooseCatalog(so); err != nil {
		return nil, err
	}
	if r.plan.Fingerprint, err = fingerprint(r.plan.Settings, r.plan.Sweep.CatalogSHA256); err != nil {
		return nil, err
	}
	if err := r.layOut(so.Levels); err != nil {
		return nil, err
	}
	if so.Catalog != "" {
		r.lintCatalog(so.Catalog)
	}
	return r.execute(ctx)
}

func (r *run) chooseCatalog(so SweepOptions) (err error) {
	past, now := r.past.Sweep, r.plan.Sweep
	if past != nil && past.Catalog == nil {
		return fmt.Errorf("%s: the plan in the manifest is damaged: it has no catalog", r.Cassette)
	}
	if r.private && so.Public {
		return fmt.Errorf("%s is private and stays so; leave out --public, or name another cassette", r.Cassette)
	}
	switch {
	case so.Catalog != "":
		now.Catalog, err = catalog.Load(so.Catalog)
	case past != nil:
		now.Catalog = past.Catalog
	default:
		now.Catalog = catalog.Builtin()
	}
	if invalid := (interface{ Withheld() string })(nil); errors.As(err, &invalid) && !so.Public {
		return fmt.Errorf("%s\nThe catalog is private, so its text is withheld. `tooltape lint %s` shows it.", invalid.Withheld(), plain.Quote(so.Catalog)) //nolint:staticcheck // a message of several sentences
	}
	if err != nil {
		return err
	}
	now.CatalogSHA256 = now.Catalog.SHA256()
	same := past != nil && past.CatalogSHA256 == now.CatalogSHA256
	now.Private = r.private || so.Catalog != "" && !so.Public && !same
	if now.Private && !r.private && past != nil && r.binding {
		return fmt.Errorf("%s is public, and a changed catalog is private unless you say otherwise; add --public, or name another cassette", r.Cassette)
	}
	r.private = now.Private
	if past != nil && !same {
		r.changes = append(r.changes, change("the catalog's SHA-256", fmt.Sprintf("%.12s", past.CatalogSHA256), now.CatalogSHA256[:12]))
		if !r.private {
			r.changes = append(r.changes, catalogChanges(past.Catalog, now.Catalog)...)
		}
	}
	return nil
}

func catalogChanges(was, now *catalog.Catalog) (differences []string) {
	toolsBefore, queriesBefore := texts(was)
	tools, queries := texts(now)
	for _, c := range changes.Tools(toolsBefore, tools) {
		differences = append(differences, c.String())
	}
	for _, t := range tools {
		if before, had := queriesBefore[t.Name]; had && before != queries[t.Name] {
			differences = append(differences, changes.Change{Subject: changes.Subject{Part: changes.Queries, Name: t.Name}, Kind: changes.Changed, Before: before, After: queries[t.Name]}.String())
		}
	}
	return differences
}

// texts returns a catalog's tools, and their queries by name.
func texts(c *catalog.Catalog) (tools []catalog.Tool, queries map[string]string) {
	queries = map[string]string{}
	for _, domain := range c.Domains {
		for _, family := range domain.Families {
			for _, v := range family.Variants {
				tools = append(tools, catalog.Tool{Name: v.Name, Description: v.Description, Parameters: v.Parameters})
				queries[v.Name] = v.Query + " / " + v.QueryImplied
			}
		}
	}
	return tools, queries
}

// layOut plans the items of this run's levels together with those of earlier
// runs. With no level flag, it chooses them all.
func (r *run) layOut(flags func(sweep.Levels) sweep.Levels) error {
	g := sweep.New(r.plan.Sweep.Catalog)
	asked := []sweep.Levels{sweep.Default()}
	var kept []sweep.Levels
	if past := r.past.Sweep; past != nil && len(past.Grids) > 0 {
		asked = past.Grids
		if r.carryOn {
			kept = past.Grids
		}
	}
	if flags != nil {
		asked = []sweep.Levels{flags(asked[len(asked)-1])}
	}
	chosen, err := g.Items(asked...)
	if err != nil {
		return err
	}
	earlier, err := g.Items(kept...)
	if err != nil {
		kept, earlier = nil, nil // a changed catalog has no room for them
	}
	grids := slices.Concat(kept, asked)
	items, err := g.Items(grids...)
	if err != nil {
		return err
	}
	if r.plan.Sweep.Grids = grids; len(items) == len(earlier) {
		r.plan.Sweep.Grids = kept
	}

	isChosen, longest := make(map[sweep.Item]bool, len(chosen)), 0
	for _, it := range chosen {
		isChosen[it], longest = true, max(longest, it.Count)
	}
	for _, it := range items {
		r.rows = append(r.rows, r.itemRow(g, it, isChosen[it]))
	}
	if longest > chatToolCap && !r.Offline {
		note(r.Notes, "warning: lists of %d tools are over the cap of some providers; OpenAI's Chat Completions takes %d. The largest request goes first, to find out.", longest, chatToolCap)
	}
	return nil
}

func (r *run) itemRow(g *sweep.Grid, it sweep.Item, chosen bool) *row {
	target := it.Target
	if r.private {
		target = g.Alias(target)
	}
	return &row{
		tags:    tags{it.Case(), it.Rep()},
		label:   fmt.Sprintf("%s (%s)", target, strings.Join(strings.Fields(fmt.Sprintf("N=%d %s %s", it.Count, it.Similarity, it.Cue)), ", ")),
		subject: target, batch: it.ToolListKey(), chosen: chosen,
		advice: "If the list is too long, lower --counts.",
		open: func() *request.Conversation {
			c := &request.Conversation{Prompt: g.Layout(it).Query}
			for _, t := range g.Tools(it) {
				c.Tools = append(c.Tools, wire.Tool{Definition: t})
			}
			return c
		},
	}
}

// lintCatalog warns of what may blur the axes. The sweep runs all the same.
func (r *run) lintCatalog(path string) {
	findings := lint.Catalog(r.plan.Sweep.Catalog)
	if len(findings) == 0 {
		return
	}
	var lines []string
	for _, f := range findings {
		if r.private {
			lines = append(lines, f.Withheld())
		} else {
			lines = append(lines, f.String())
		}
	}
	fmt.Fprint(r.Notes, plain.Text(fmt.Sprintf("warning: `tooltape lint %s` has %s:%s", plain.Quote(path), plain.Count(len(findings), "finding"), list(lines))))
}
