package html

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// A phrase is a piece of text, which is a link if it has a Place.
type phrase struct {
	Text  string
	Place string // the id of the element to which it leads
	// View says which transcripts to show, as the query that address.js reads.
	View string
}

// placeID returns the id of the element with this name, or "" for no name. It
// is a hash, because a name may hold any text.
func placeID(name string) string {
	if name == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("at-%x", sum[:5])
}

// phrase returns a link, or only its text if it leads to transcripts that the page lacks.
func (l *layout) phrase(link render.Link) phrase {
	if link.Place != "" {
		return phrase{Text: link.Text, Place: placeID(link.Place)}
	}
	if !l.titles[link.Title] {
		return phrase{Text: link.Text}
	}
	// The script compares these with strings whose control characters are spelled out.
	view := url.Values{"case": {plain.Text(link.Title)}}
	if link.Open != "" {
		view.Set("open", plain.Text(link.Open))
	}
	return phrase{Text: link.Text, Place: "transcripts", View: view.Encode()}
}

// An item is an entry of a list, with its texts cut into phrases.
type item struct {
	ID    string
	Tone  render.Tone
	Text  []phrase
	Lines [][]phrase
}

func (l *layout) item(it render.Item) item {
	links := it.Links // those that have not been found yet
	cut := func(text string) (phrases []phrase) {
		for len(links) > 0 && strings.Contains(text, links[0].Text) {
			before, after, _ := strings.Cut(text, links[0].Text)
			phrases = append(phrases, phrase{Text: before}, l.phrase(links[0]))
			text, links = after, links[1:]
		}
		return append(phrases, phrase{Text: text})
	}
	out := item{ID: placeID(it.Place), Tone: it.Tone, Text: cut(it.Text)}
	out.Lines = lists.Map(it.Lines, cut)
	return out
}

type diff struct {
	ID, Title string
	Spans     []render.Span
	Cases     []phrase
}

func (l *layout) diff(d render.Diff) diff {
	return diff{ID: placeID(d.Place), Title: d.Title, Spans: d.Spans, Cases: lists.Map(d.Cases, l.phrase)}
}
