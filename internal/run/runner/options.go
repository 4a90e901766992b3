package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/run/session"
)

// Options are the flags that sweep and eval share, as the user typed them. If a
// setting is empty or nil, its flag was not given and the recorded value is used.
type Options struct {
	Cassette, Store string
	Reuse           []string

	API, Model  string
	Temperature *float64
	MaxTokens   *int
	ExtraBody   string
	System      *string // only sweep has this flag
	Prices      plan.Prices
	Budget      *float64

	Upstream, KeyEnv string
	Headers          []string
	Parallel         int
	Timeout          time.Duration

	Offline, DryRun, Fresh, Approve bool

	// Out receives the result of a dry run. Notes receives progress and warnings.
	Out, Notes io.Writer

	// transport lets a test stand in for a provider's own host.
	transport http.RoundTripper
}

// live reports whether the run may send requests.
func (o Options) live() bool { return !o.Offline && !o.DryRun }

// check finds the mistakes that can be seen without reading the cassette.
func (o Options) check() error {
	switch {
	case o.Offline && (o.DryRun || o.Fresh || o.Approve || len(o.Reuse) > 0):
		return errors.New("--offline only replays, so it cannot be used with --dry-run, --fresh, --approve or --reuse")
	case o.Parallel < 1 || o.Parallel > 1024:
		return fmt.Errorf("--parallel must be from 1 to 1024, not %d", o.Parallel)
	case o.Timeout <= 0:
		return fmt.Errorf("--timeout must be more than zero, such as 90s, not %s", o.Timeout)
	case o.Temperature != nil && !isAmount(*o.Temperature):
		return fmt.Errorf("--temperature must be 0 or more, not %v", *o.Temperature)
	case o.MaxTokens != nil && *o.MaxTokens < 0:
		return fmt.Errorf("--max-tokens must be 0 or more, not %d", *o.MaxTokens)
	case o.System != nil && !utf8.ValidString(*o.System):
		return errors.New("--system is not UTF-8 text; if it comes from a file, save that as UTF-8")
	case o.Budget != nil && (!isAmount(*o.Budget) || *o.Budget == 0):
		return fmt.Errorf("--budget must be more than zero, not %v; --dry-run spends nothing", *o.Budget)
	case o.KeyEnv != "" && !variableName.MatchString(o.KeyEnv):
		return errors.New("--key-env takes the name of an environment variable, such as GROQ_API_KEY, and never the key itself")
	}
	return session.Options{Fresh: o.Fresh, Reuse: o.Reuse}.Check()
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// isAmount reports whether x is a finite number that is not negative.
func isAmount(x float64) bool { return x >= 0 && !math.IsInf(x, 0) }

// settings returns s, with each setting that a flag gives replaced by the flag's value.
func (o Options) settings(s plan.Settings) (_ plan.Settings, err error) {
	s.API = strings.ToLower(cmp.Or(o.API, s.API, "chat"))
	if _, known := request.APIs[s.API]; !known {
		return s, fmt.Errorf("--api must be chat, responses or anthropic, not %q", s.API)
	}
	if model := strings.TrimSpace(o.Model); model != "" && model != s.Model {
		s.Model, s.Price = model, nil // The remembered price was another model's.
	}
	if s.Model == "" {
		return s, fmt.Errorf("--model is needed, since %s has no run to continue", o.Cassette)
	}
	s.Temperature = cmp.Or(o.Temperature, s.Temperature)
	if o.MaxTokens != nil {
		s.MaxTokens = *o.MaxTokens
	}
	if o.System != nil {
		s.System = strings.TrimSpace(*o.System)
	}
	s.ExtraBody, err = parseExtraBody(cmp.Or(o.ExtraBody, string(s.ExtraBody), "{}"))
	if err != nil {
		return s, err
	}
	if o.Prices.Given() {
		s.Price = o.Prices.For(s.Model)
		if s.Price == nil {
			return s, fmt.Errorf("no price is given for the model %q; add --price IN,OUT", s.Model)
		}
	}
	if o.Budget != nil && s.Price == nil {
		return s, errors.New("--budget needs --price IN,OUT, the cost of a million tokens, or --prices FILE")
	}
	return s, nil
}

// parseExtraBody checks the value of --extra-body and returns it as compact JSON.
// It returns nil for an empty object.
func parseExtraBody(text string) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &fields); err != nil || fields == nil {
		cause := "it is not an object"
		if _, ok := errors.AsType[*json.SyntaxError](err); ok {
			cause = err.Error()
		}
		return nil, fmt.Errorf(`--extra-body must be a JSON object, such as '{"tool_choice":"required"}': %s`, cause)
	}
	for _, name := range []string{"messages", "input", "tools"} {
		if fields[name] != nil {
			return nil, fmt.Errorf("--extra-body cannot set %q: the answers are graded against the prompt and tools that were planned", name)
		}
	}
	if len(fields) == 0 {
		return nil, nil
	}
	return json.Marshal(json.RawMessage(text))
}
