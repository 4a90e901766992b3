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

// All is the value of [Options.Index] that selects every exchange.
const All = -1

// Options say what to print.
type Options struct {
	Index  int  // the exchange to print, counting from 0, or [All]
	JSON   bool // print one line of JSON per exchange instead of text
	Reveal bool // print the content of a sealed recording
}

// Write prints a list of r's exchanges, or one of them as a conversation.
func Write(w io.Writer, r *cassettes.Recording, o Options) error {
	views := viewsOf(r, o)
	if o.JSON {
		return writeJSON(w, views)
	}
	d := &render.Document{Title: r.Name}
	fill := addList
	if o.Index != All {
		fill = addConversation
	}
	if err := fill(d, views); err != nil {
		return err
	}
	if r.Manifest.Sealed && !o.Reveal {
		d.Add(render.Paragraph{Text: "The recording is sealed; --reveal shows what is withheld.", Tone: render.Muted})
	}
	return render.Text(w, d)
}

// A view is a parsed exchange, holding only what the user is allowed to see.
type view struct {
	cassettes.Exchange
	index   int
	dialect wire.Dialect
	prompt  wire.Prompt
	turn    wire.Turn

	// The sizes of the bodies are shown even when their content is withheld.
	requestBytes, responseBytes int
}

// viewsOf yields the exchanges that o selects. If the recording is sealed, it
// withholds their text unless o.Reveal is set.
func viewsOf(r *cassettes.Recording, o Options) iter.Seq2[*view, error] {
	return func(yield func(*view, error) bool) {
		count := 0
		for e, err := range r.Exchanges {
			if err != nil {
				yield(nil, err)
				return
			}
			index := count
			count++
			if o.Index != All && index != o.Index {
				continue
			}
			v := &view{Exchange: *e, index: index, prompt: modelcall.PromptOf(e), requestBytes: len(e.Request.Body), responseBytes: len(e.Response.Body)}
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

// cut returns why the response is incomplete, or "" if it is complete. Other
// recorders do not store that, so a stream without its final event also counts.
func (v *view) cut() cassettes.Cut {
	if v.Response.Cut == "" && v.turn.Unfinished {
		return cassettes.CutUnfinished
	}
	return v.Response.Cut
}

// problem returns the error in the response, including a provider's rejection
// of the model's tool call. It returns "" if there was none.
func (v *view) problem() string {
	if v.turn.Rejected {
		return v.turn.Error
	}
	return v.turn.Failure()
}
