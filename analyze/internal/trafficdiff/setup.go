package trafficdiff

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/catalog"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/wire"
)

// A setup is all that a request gives the model besides its messages.
type setup struct {
	host, model, system, settings string
	dialect                       wire.Dialect
	tools                         *conversation.Toolset
}

func setupOf(t *thread, turn int) setup {
	step := t.Conversation[turn]
	return setup{
		host: step.Host, model: step.Model, system: step.System, settings: t.exchange(turn).settings,
		dialect: step.Dialect, tools: step.Tools,
	}
}

// namedSettings returns each setting's value as text.
func (s setup) namedSettings() map[string]string {
	named := map[string]string{"host": s.host, "API": string(s.dialect), "model": s.model}
	for name, value := range gjson.Parse(s.settings).Map() {
		named[name] = canonical(value.Raw)
	}
	return named
}

func settingChanges(before, after setup) (found []changes.Change) {
	a, b := before.namedSettings(), after.namedSettings()
	for _, name := range lists.SortedSet(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))) {
		found = append(found, changes.Text(changes.Subject{Part: changes.Setting, Name: name}, a[name], b[name])...)
	}
	return found
}

func toolChanges(before, after *conversation.Toolset) []changes.Change {
	definitions := func(t *conversation.Toolset) []catalog.Tool {
		return lists.Map(t.List, func(tool wire.Tool) catalog.Tool { return tool.Definition })
	}
	// order lists the tools of t that the other list has too.
	order := func(t, other *conversation.Toolset) string {
		names := lists.Map(t.List, func(tool wire.Tool) string { return tool.Name })
		return strings.Join(lists.Filter(names, other.Has), ", ")
	}
	reordered := changes.Text(changes.Subject{Part: changes.ToolOrder}, order(before, after), order(after, before))
	return append(changes.Tools(definitions(before), definitions(after)), reordered...)
}
