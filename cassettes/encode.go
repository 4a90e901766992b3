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

// The YAML library lays out everything but the long texts, for which it is too
// slow. It writes this word in their place.
const standIn = "TEXT"

// bodyIndent is the depth of the lines of a body written as a block.
const bodyIndent = "      "

// layout is made for each use, since applying WithLineWidth(-1) writes to the option.
func layout() yaml.Option {
	return yaml.Options(yaml.WithV4Defaults(), yaml.WithIndent(2), yaml.WithCompactSeqIndent(true), yaml.WithLineWidth(-1))
}

// encode writes a cassette to w, one interaction at a time.
func encode(w io.Writer, m Manifest, exchanges iter.Seq2[*Exchange, error]) error {
	h := headerOf(m)
	if h.Plan != "" {
		h.Plan = standIn
	}
	head, err := yaml.Dump(document{Tooltape: h}, layout())
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(w, "%s%sinteractions:\n", banner, splice(head, "\n  plan: ", "    ", m.Plan)); err != nil {
		return err
	}
	for text, err := range parallel.Map(numbered(exchanges), encodeInteraction) {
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
	i.Request.Body, i.Response.Body = standIn, standIn
	skeleton, err := yaml.Dump([]interaction{i}, layout())
	return splice(skeleton, "\n    body: ", bodyIndent, e.Request.Body, e.Response.Body), err
}

// splice puts each text in place of the next stand-in that follows key.
func splice(skeleton []byte, key, indent string, texts ...[]byte) []byte {
	size := len(skeleton)
	for _, text := range texts {
		size += len(text) + len(text)/16
	}
	out := make([]byte, 0, size)
	for _, text := range texts {
		before, after, found := bytes.Cut(skeleton, []byte(key+standIn+"\n"))
		if !found {
			break
		}
		out = appendScalar(append(append(out, before...), key...), text, indent)
		skeleton = after
	}
	return append(out, skeleton...)
}

// appendScalar spells text in the most readable way that keeps every byte.
func appendScalar(out, text []byte, indent string) []byte {
	if fitsBlock(text) {
		switch {
		case bytes.HasSuffix(text, []byte("\n\n")):
			out = append(out, "|+\n"...)
		case bytes.HasSuffix(text, []byte("\n")):
			out = append(out, "|\n"...)
		default:
			out = append(out, "|-\n"...)
		}
		for line := range bytes.Lines(text) {
			if line = bytes.TrimSuffix(line, []byte("\n")); len(line) > 0 {
				out = append(append(out, indent...), line...)
			}
			out = append(out, '\n')
		}
		return out
	}
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		// Go's escapes are all YAML's too.
		return append(strconv.AppendQuote(out, string(text)), '\n')
	}
	return append(base64.StdEncoding.AppendEncode(append(out, "!!binary "...), text), '\n')
}

// fitsBlock reports whether text survives as a literal block, even when git
// turns the file's line ends into CRLF or an editor trims its lines.
func fitsBlock(text []byte) bool {
	if len(text) == 0 || text[0] <= ' ' {
		return false
	}
	for line := range bytes.Lines(text) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		if bytes.HasSuffix(line, []byte(" ")) {
			return false
		}
		for i := 0; i < len(line); i++ {
			if line[i]-' ' <= '~'-' ' {
				continue
			}
			r, size := utf8.DecodeRune(line[i:])
			if r < 0xA0 || r == 0x2028 || r == 0x2029 || r == 0xFEFF || r >= utf8.RuneError && r <= 0xFFFF {
				return false
			}
			i += size - 1
		}
	}
	return true
}
