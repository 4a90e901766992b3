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
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// SweepOptions are the flags that only sweep has.
type SweepOptions struct {
	// Catalog is a path. If it is empty, the sweep uses the recorded catalog, or
	// else the built-in one.
	Catalog string
	Public  bool
	// Levels takes the recorded or default levels, and overrides those that the
	// flags give. It is nil if no such flag was given.
	Levels func(sweep.Levels) sweep.Levels
}

// maxChatTools is the most tools that OpenAI's Chat Completions API accepts.
const maxChatTools = 128

// Sweep runs a sweep.
func Sweep(ctx context.Context, o Options, so SweepOptions) (*cassettes.Recording, error) {
	return run(ctx, o, plan.Settings{}, func(j *job) error { return j.addSweep(so) })
}

// addSweep gives the job its plan and rows.
func (j *job) addSweep(so SweepOptions) error {
	if j.past.plan.Suite != nil {
		return fmt.Errorf("%s holds a suite; continue it with `tooltape eval`, or name another cassette", j.Cassette)
	}
	j.rowNoun = "item"
	if err := j.chooseCatalog(so); err != nil {
		return err
	}
	if err := j.addSweepRows(so.Levels); err != nil {
		return err
	}
	j.noteRevision()
	if so.Catalog != "" {
		j.lintCatalog(so.Catalog)
	}
	return nil
}

// chooseCatalog puts the catalog in the job's plan, decides whether it is
// private, and notes how it differs from the recorded one.
func (j *job) chooseCatalog(so SweepOptions) error {
	past, wasPrivate := j.past.plan.Sweep, j.past.manifest.Sealed
	if past != nil && past.Catalog == nil {
		return fmt.Errorf("%s: the plan in the manifest is damaged: it has no catalog", j.Cassette)
	}
	if wasPrivate && so.Public {
		return fmt.Errorf("%s is private and cannot be made public; leave out --public, or name another cassette", j.Cassette)
	}
	current, err := loadCatalog(so, past)
	if err != nil {
		return err
	}
	hash := current.SHA256()
	// The user's own catalog is private unless they say otherwise, either with
	// --public or by having recorded the same catalog in public before.
	isNew := past == nil || past.CatalogSHA256 != hash
	private := wasPrivate || so.Catalog != "" && isNew && !so.Public
	j.plan.Sweep = &plan.Sweep{Catalog: current, CatalogSHA256: hash, Private: private}
	if past == nil || !isNew {
		return nil
	}

	if private && !wasPrivate && j.past.binding {
		return fmt.Errorf("%s is public, and a changed catalog is private unless you say otherwise; add --public, or name another cassette", j.Cassette)
	}
	j.contentChanges = []string{change("the catalog's SHA-256", fmt.Sprintf("%.12s", past.CatalogSHA256), hash[:12])}
	if !private {
		j.contentChanges = append(j.contentChanges, catalogChanges(past.Catalog, current)...)
	}
	return nil
}

// loadCatalog returns the catalog that --catalog names, or else the recorded one,
// or else the built-in one.
func loadCatalog(so SweepOptions, past *plan.Sweep) (*catalog.Catalog, error) {
	switch {
	case so.Catalog == "" && past != nil:
		return past.Catalog, nil
	case so.Catalog == "":
		return catalog.Builtin(), nil
	}
	loaded, err := catalog.Load(so.Catalog)
	var invalid interface{ Withheld() string }
	if errors.As(err, &invalid) && !so.Public {
		return nil, fmt.Errorf("%s\nThe catalog is private, so its text is withheld. `tooltape lint %s` shows it.", invalid.Withheld(), plain.Quote(so.Catalog)) //nolint:staticcheck // a message of several sentences
	}
	return loaded, err
}

// catalogChanges describes the differences between two catalogs' tools and queries.
func catalogChanges(old, current *catalog.Catalog) (differences []string) {
	oldTools, oldQueries := toolsAndQueries(old)
	tools, queries := toolsAndQueries(current)
	for _, c := range changes.Tools(oldTools, tools) {
		differences = append(differences, c.String())
	}
	for _, t := range tools {
		before, existed := oldQueries[t.Name]
		if existed && before != queries[t.Name] {
			subject := changes.Subject{Part: changes.Queries, Name: t.Name}
			differences = append(differences, changes.Change{Subject: subject, Kind: changes.Changed, Before: before, After: queries[t.Name]}.String())
		}
	}
	return differences
}

// toolsAndQueries returns a catalog's tools, and their queries by tool name.
func toolsAndQueries(c *catalog.Catalog) (tools []catalog.Tool, queries map[string]string) {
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

// addSweepRows adds the items of earlier runs and the requested items to the job.
// Only the requested items are selected. With no level flags, all are requested.
func (j *job) addSweepRows(applyFlags func(sweep.Levels) sweep.Levels) error {
	grid := sweep.New(j.plan.Sweep.Catalog)
	requested := []sweep.Levels{sweep.Default()}
	var earlier []sweep.Levels
	if past := j.past.plan.Sweep; past != nil && len(past.Grids) > 0 {
		requested = past.Grids
		if j.keepsEarlierRows {
			earlier = past.Grids
		}
	}
	if applyFlags != nil {
		latest := requested[len(requested)-1]
		requested = []sweep.Levels{applyFlags(latest)}
	}
	requestedItems, err := grid.Items(requested...)
	if err != nil {
		return err
	}
	earlierItems, err := grid.Items(earlier...)
	if err != nil {
		// The catalog has changed, and has too few tools for the earlier levels.
		earlier, earlierItems = nil, nil
	}
	j.plan.Sweep.Grids = slices.Concat(earlier, requested)
	items, err := grid.Items(j.plan.Sweep.Grids...)
	if err != nil {
		return err
	}
	// Leave out levels that add no item, so that repeating a command does not
	// change the manifest.
	if len(items) == len(earlierItems) {
		j.plan.Sweep.Grids = earlier
	}

	if len(items) > len(requestedItems) {
		j.keepRevisionForOtherRows()
	}
	selected, mostTools := make(map[sweep.Item]bool, len(requestedItems)), 0
	for _, item := range requestedItems {
		selected[item] = true
		mostTools = max(mostTools, item.Count)
	}
	for _, item := range items {
		j.rows = append(j.rows, sweepRow(&j.plan, grid, item, selected[item]))
	}
	j.warnAboveChatLimit(mostTools)
	if !j.Offline && slices.ContainsFunc(requestedItems, grid.GuessesArguments) {
		note(j.Notes, "warning: some tools in the catalog have no query_arguments, so the earlier calls to them carry placeholders, such as \"example\".")
	}
	return nil
}

func (j *job) warnAboveChatLimit(mostTools int) {
	if mostTools > maxChatTools && !j.Offline {
		note(j.Notes, "warning: lists of %d tools are too long for some providers; OpenAI's Chat Completions takes %d. The largest request is sent first, to find out early.", mostTools, maxChatTools)
	}
}

// sweepRow returns the one-turn conversation for an item of a plan's sweep.
func sweepRow(p *plan.Plan, grid *sweep.Grid, item sweep.Item, selected bool) *row {
	target := item.Target
	if p.Sweep.Private {
		target = grid.Alias(target)
	}
	// Fields drops the similarity of a list of one tool, which is empty.
	levels := strings.Fields(fmt.Sprintf("N=%d %s %s", item.Count, item.Similarity, item.Cue))
	advice := "If the list is too long, lower --counts."
	if item.Depth > 0 {
		levels = append(levels, fmt.Sprint("depth ", item.Depth))
		advice = "If the request is too long, lower --counts or --depths."
	}
	return &row{
		tags:       tags{item.Case(), item.Rep()},
		label:      fmt.Sprintf("%s (%s)", target, strings.Join(levels, ", ")),
		subject:    target,
		advice:     advice,
		selected:   selected,
		cacheGroup: item.ToolListKey(),
		settings:   &p.Settings,
		maxTurns:   1,
		opening: func() *request.Conversation {
			c := &request.Conversation{System: p.Settings.System, History: grid.History(item), Prompt: grid.Layout(item).Query}
			for _, t := range grid.Tools(item) {
				c.Tools = append(c.Tools, wire.Tool{Definition: t})
			}
			return c
		},
	}
}

// lintCatalog warns about flaws in the catalog that could distort the results.
// They do not stop the sweep.
func (j *job) lintCatalog(path string) {
	describe := lint.Finding.String
	if j.private() {
		describe = lint.Finding.Withheld
	}
	lines := lists.Map(lint.Catalog(j.plan.Sweep.Catalog), describe)
	if len(lines) > 0 {
		warning := fmt.Sprintf("warning: `tooltape lint %s` has %s:%s", plain.Quote(path), plain.Count(len(lines), "finding"), indentedList(lines))
		fmt.Fprint(j.Notes, plain.Text(warning))
	}
}
