package trafficdiff

import (
	"slices"
	"strconv"

	"github.com/tooltape/tooltape/analyze/internal/conversation"
	"github.com/tooltape/tooltape/internal/plan/changes"
	"github.com/tooltape/tooltape/internal/render"
)

// An edit is one change of words to one subject, wherever it was made. A template's
// edit is therefore one, even if each conversation fills the template in differently.
type edit struct {
	// example is the first text in which the edit was found.
	example changes.Change
	diff    render.Diff
	// number is the edit's position in the sorted list, from 1.
	number        int
	conversations int
	lastSeenIn    *difference // so that a conversation is counted once
}

// An editList holds each distinct edit once.
type editList struct {
	all     []*edit
	byWords map[digest]*edit
	// These two remember results, because most conversations share their texts and tools.
	byChange   map[changes.Change]*edit
	byToolsets map[[2]*conversation.Toolset][]*edit
}

func newEditList() *editList {
	return &editList{byWords: map[digest]*edit{}, byChange: map[changes.Change]*edit{}, byToolsets: map[[2]*conversation.Toolset][]*edit{}}
}

// of returns the edit of each change, and adds those that are new to the list.
func (l *editList) of(found []changes.Change) (edits []*edit) {
	for _, change := range found {
		if l.byChange[change] == nil {
			l.byChange[change] = l.findOrAdd(change)
		}
		edits = append(edits, l.byChange[change])
	}
	return edits
}

func (l *editList) findOrAdd(change changes.Change) *edit {
	diff := change.Diff()
	words := []string{diff.Title}
	for _, span := range diff.Spans {
		if span.Op != render.Same {
			words = append(words, strconv.Itoa(int(span.Op)), span.Text)
		}
	}
	key := digestOf(words...)
	if l.byWords[key] == nil {
		l.byWords[key] = &edit{example: change, diff: diff}
		l.all = append(l.all, l.byWords[key])
	}
	return l.byWords[key]
}

// between returns the edits that turn one setup into another.
func (l *editList) between(before, after setup) []*edit {
	system := l.of(changes.Text(changes.Subject{Part: changes.SystemPrompt}, before.system, after.system))
	toolsets := [2]*conversation.Toolset{before.tools, after.tools}
	tools, known := l.byToolsets[toolsets]
	if !known {
		tools = l.of(toolChanges(before.tools, after.tools))
		l.byToolsets[toolsets] = tools
	}
	return slices.Concat(system, tools, l.of(settingChanges(before, after)))
}

func (e *edit) isResult() bool { return e.example.Subject.Part == changes.Result }

// sort numbers the edits. Those in the most conversations come first, and tool results last.
func (l *editList) sort() {
	slices.SortStableFunc(l.all, func(a, b *edit) int {
		switch {
		case a.isResult() == b.isResult():
			return b.conversations - a.conversations
		case a.isResult():
			return 1
		}
		return -1
	})
	for i, e := range l.all {
		e.number = i + 1
	}
}
