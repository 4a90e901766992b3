// Package show prints a recording's exchanges for people and for scripts.
package show

import (
	"fmt"
	"io"
	"iter"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/render"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/internal/wire"
)

// All is the index that stands for every exchange.
const All = -1

// Options say what to print.
type Options struct {
	Index  int  // of one exchange, from 0, or [All]
	JSON   bool // a line of JSON for each exchange, in place of text
	Reveal bool // print the content of a sealed recording
}

// Write prints a list of r's exchanges, or one of them as a conversation.
func Write(w io.Writer, r *cassettes.Recording, o Options) error {
	views := viewsOf(r, o)
	if o.JSON {
		return writeJSON(w, views)
	}
	d := &render.Document{Title: r.Name}
	fill := list
	if o.Index != All {
		fill = conversation
	}
	if err := fill(d, views); err != nil {
		return err
	}
	if r.Manifest.Sealed && !o.Reveal {
		d.Add(render.Paragraph{Text: "The recording is sealed; --reveal shows what is withheld.", Tone: render.Muted})
	}
	return render.Text(w, d)
}

// A view is an exchange as it may be shown.
type view struct {
	cassettes.Exchange
	index   int
	dialect wire.Dialect
	prompt  wire.Prompt
	turn    wire.Turn

	// The lengths of the bodies, which are known even when those are withheld.
	sent, received int
}

func viewsOf(r *cassettes.Recording, o Options) iter.Seq2[*view, error] {
	return func(yield func(*view, error) bool) {
		count := 0
		for e, err := range r.Exchanges {
			if err != nil {
				yield(nil, err)
				return
			}
			index := count
			if count++; o.Index != All && index != o.Index {
				continue
			}
			v := &view{Exchange: *e, index: index, prompt: modelcall.PromptOf(e), sent: len(e.Request.Body), received: len(e.Response.Body)}
			v.dialect, v.turn = modelcall.Of(e)
			if r.Manifest.Sealed && !o.Reveal {
				v = v.sealed()
			}
			if !yield(v, nil) || index == o.Index {
				return
			}
		}
		if o.Index != All {
			yield(nil, fmt.Errorf("%s has no exchange %d: it holds %s, numbered from 0; list them with `tooltape show %s`",
				r.Name, o.Index, plain.Count(count, "exchange"), plain.Quote(r.Name)))
		}
	}
}

// cut reports whether the answer is incomplete. Other recorders do not mark
// that, so the stream's own end counts too.
func (v *view) cut() cassettes.Cut {
	if v.Response.Cut == "" && v.turn.Unfinished {
		return cassettes.CutUnfinished
	}
	return v.Response.Cut
}

// problem is the turn's failure, or the provider's rejection of its call.
func (v *view) problem() string {
	if v.turn.Rejected {
		return v.turn.Error
	}
	return v.turn.Failure()
}
