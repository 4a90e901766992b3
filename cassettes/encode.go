package cassettes

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"iter"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"gopkg.in/dnaeon/go-vcr.v4/pkg/cassette"

	"github.com/tooltape/tooltape/internal/parallel"
)

const banner = "# A go-vcr cassette, recorded by tooltape. To read it: tooltape show FILE\n"

// The YAML library is too slow for long texts, such as bodies and the plan. We give
// it this word in their place, and then replace the word with the real text.
const placeholder = "TEXT"

// bodyIndent is the indentation of each line of a body that is written as a block.
const bodyIndent = "      "

// layout returns our YAML options. Goroutines cannot share one value, because the
// library modifies the WithLineWidth(-1) option when it applies it.
func layout() yaml.Option {
	return yaml.Options(yaml.WithV4Defaults(), yaml.WithIndent(2), yaml.WithCompactSeqIndent(true), yaml.WithLineWidth(-1))
}

// encode writes a cassette to w, one interaction at a time.
func encode(w io.Writer, m Manifest, exchanges iter.Seq2[*Exchange, error]) error {
	h := headerOf(m)
	if h.Plan != "" {
		h.Plan = placeholder
	}
	head, err := yaml.Dump(document{Tooltape: h}, layout())
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "%s%sinteractions:\n", banner, fillPlaceholders(head, "\n  plan: ", "    ", m.Plan)); err != nil {
		return err
	}
	size := func(e numberedExchange) int { return len(e.Request.Body) + len(e.Response.Body) }
	for text, err := range parallel.MapSized(numbered(exchanges), size, encodeInteraction) {
		if err != nil {
			return err
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(w, "version: %d\n", cassette.CassetteFormatVersion)
	return err
}

type numberedExchange struct {
	id int
	*Exchange
}

// numbered gives each exchange its id, counting from 0.
func numbered(exchanges iter.Seq2[*Exchange, error]) iter.Seq2[numberedExchange, error] {
	return func(yield func(numberedExchange, error) bool) {
		id := 0
		for e, err := range exchanges {
			if !yield(numberedExchange{id, e}, err) {
				return
			}
			id++
		}
	}
}

func encodeInteraction(e numberedExchange) ([]byte, error) {
	i := interactionOf(e.id, e.Exchange)
	i.Request.Body, i.Response.Body = placeholder, placeholder
	skeleton, err := yaml.Dump([]interaction{i}, layout())
	return fillPlaceholders(skeleton, "\n    body: ", bodyIndent, e.Request.Body, e.Response.Body), err
}

// fillPlaceholders replaces the placeholders that follow key with texts, in order.
func fillPlaceholders(skeleton []byte, key, indent string, texts ...[]byte) []byte {
	size := len(skeleton)
	for _, text := range texts {
		size += len(text) + len(text)/16
	}
	out := make([]byte, 0, size)
	for _, text := range texts {
		before, after, found := bytes.Cut(skeleton, []byte(key+placeholder+"\n"))
		if !found {
			break
		}
		out = append(append(out, before...), key...)
		out = appendScalar(out, text, indent)
		skeleton = after
	}
	return append(out, skeleton...)
}

// appendScalar writes text in the most readable YAML style that keeps every byte:
// a literal block if it can, then a quoted string, and otherwise base64.
func appendScalar(out, text []byte, indent string) []byte {
	if canBeBlock(text) {
		switch {
		case bytes.HasSuffix(text, []byte("\n\n")):
			out = append(out, "|+\n"...)
		case bytes.HasSuffix(text, []byte("\n")):
			out = append(out, "|\n"...)
		default:
			out = append(out, "|-\n"...)
		}
		for line := range bytes.Lines(text) {
			line = bytes.TrimSuffix(line, []byte("\n"))
			if len(line) > 0 {
				out = append(append(out, indent...), line...)
			}
			out = append(out, '\n')
		}
		return out
	}
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		// Every escape that Go writes means the same in YAML.
		return append(strconv.AppendQuote(out, string(text)), '\n')
	}
	return append(base64.StdEncoding.AppendEncode(append(out, "!!binary "...), text), '\n')
}

// canBeBlock reports whether text can be written as a literal block and read back
// unchanged, even after git converts line ends to CRLF or an editor trims the lines.
func canBeBlock(text []byte) bool {
	if len(text) == 0 || text[0] <= ' ' {
		return false
	}
	for line := range bytes.Lines(text) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		if bytes.HasSuffix(line, []byte(" ")) {
			return false
		}
		for i := 0; i < len(line); i++ {
			if ' ' <= line[i] && line[i] <= '~' {
				continue
			}
			r, size := utf8.DecodeRune(line[i:])
			isControl := r < 0xA0
			isLineBreakOrBOM := r == 0x2028 || r == 0x2029 || r == 0xFEFF
			isInvalid := utf8.RuneError <= r && r <= 0xFFFF
			if isControl || isLineBreakOrBOM || isInvalid {
				return false
			}
			i += size - 1
		}
	}
	return true
}
