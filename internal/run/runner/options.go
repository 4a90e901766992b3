package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/run/session"
	"github.com/tooltape/tooltape/internal/text/weburl"
)

// Options are the flags that sweeps and suites share, as they were typed. A
// setting that is empty or nil was not given, and comes from the recording.
type Options struct {
	Cassette, Store string
	Reuse           []string

	API, Model  string
	Temperature *float64
	MaxTokens   *int
	ExtraBody   string
	Price       string
	Budget      *float64

	Upstream, KeyEnv string
	Parallel         int
	Timeout          time.Duration

	Offline, DryRun, Fresh, Approve bool

	// Out gets the result of a dry run, and Notes progress and warnings.
	Out, Notes io.Writer
}

// live tells whether the run may send requests.
func (o Options) live() bool { return !o.Offline && !o.DryRun }

func (o Options) check() error {
	switch {
	case o.Offline && (o.DryRun || o.Fresh || o.Approve || len(o.Reuse) > 0):
		return errors.New("--offline only replays, so it cannot go with --dry-run, --fresh, --approve or --reuse")
	case o.Parallel < 1 || o.Parallel > 1024:
		return fmt.Errorf("--parallel must be from 1 to 1024, not %d", o.Parallel)
	case o.Timeout <= 0:
		return fmt.Errorf("--timeout must be more than zero, such as 90s, not %s", o.Timeout)
	case o.Temperature != nil && !isAmount(*o.Temperature):
		return fmt.Errorf("--temperature must be 0 or more, not %v", *o.Temperature)
	case o.MaxTokens != nil && *o.MaxTokens < 0:
		return fmt.Errorf("--max-tokens must be 0 or more, not %d", *o.MaxTokens)
	case o.Budget != nil && (!isAmount(*o.Budget) || *o.Budget == 0):
		return fmt.Errorf("--budget must be more than zero, not %v; --dry-run spends nothing", *o.Budget)
	case o.KeyEnv != "" && !variableName.MatchString(o.KeyEnv):
		return errors.New("--key-env takes the name of an environment variable, such as GROQ_API_KEY, and never the key itself")
	}
	return session.Options{Fresh: o.Fresh, Reuse: o.Reuse}.Check()
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func isAmount(x float64) bool { return x >= 0 && !math.IsInf(x, 0) }

// settings lays the flags over the recorded settings.
func (o Options) settings(s plan.Settings) (_ plan.Settings, err error) {
	s.API = strings.ToLower(cmp.Or(o.API, s.API, "chat"))
	if _, known := request.APIs[s.API]; !known {
		return s, fmt.Errorf("--api must be chat, responses or anthropic, not %q", s.API)
	}
	if s.Model = cmp.Or(strings.TrimSpace(o.Model), s.Model); s.Model == "" {
		return s, fmt.Errorf("--model is needed, since %s has no run to continue", o.Cassette)
	}
	s.Temperature = cmp.Or(o.Temperature, s.Temperature)
	s.MaxTokens = *cmp.Or(o.MaxTokens, &s.MaxTokens)
	if s.ExtraBody, err = parseExtraBody(cmp.Or(o.ExtraBody, string(s.ExtraBody), "{}")); err != nil {
		return s, err
	}
	if o.Price != "" {
		if s.Price, err = plan.ParsePrice(o.Price); err != nil {
			return s, err
		}
	}
	if o.Budget != nil && s.Price == nil {
		return s, errors.New("--budget needs --price IN,OUT[,CACHED], the cost of a million tokens")
	}
	return s, nil
}

// parseExtraBody returns the object without its spaces, or nil if it is empty.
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

// sortedKeys is an extra body in the form in which two are compared.
func sortedKeys(extra json.RawMessage) string {
	return gjson.GetBytes(extra, `@pretty:{"sortKeys":true}|@ugly`).Raw
}

// upstream returns where a live run sends its requests. It never comes from
// the cassette, or one from a stranger could ask for the user's key.
func (o Options) upstream(api request.API) (*url.URL, error) {
	source := "--upstream"
	if o.Upstream == "" {
		source = "$" + api.BaseVar
	}
	u, ok := weburl.Parse(strings.TrimSpace(cmp.Or(o.Upstream, os.Getenv(api.BaseVar), api.Home)))
	if !ok {
		return nil, fmt.Errorf("%s must be a base URL that starts with http:// or https://, such as %s", source, api.Home)
	}
	u.Path, u.RawPath = strings.TrimRight(u.Path, "/"), strings.TrimRight(u.RawPath, "/")
	return u, nil
}

// address is an upstream without the parts that may hold credentials.
func address(u *url.URL) string {
	return u.Scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(u.Path, "/")
}

// key returns the API key, and what to call its variable in a message.
func (o Options) key(api request.API) (key, variable string) {
	name := cmp.Or(o.KeyEnv, api.KeyVar)
	key = strings.TrimSpace(os.Getenv(name))
	if key == "" && name != strings.ToUpper(name) {
		return "", "the variable named by --key-env" // that "name" may well be a key
	}
	return key, "$" + name
}
