package fakeprovider

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tooltape/tooltape/internal/wire"
)

// An Account is what a strict provider knows about its customer. A field that
// is left unset imposes nothing.
type Account struct {
	Key       string
	Workspace string // Anthropic requires it in a header
	NoCredit  bool
	Context   int // the most tokens in a prompt, at 4 bytes a token
	// CutsPrompts cuts a prompt to Context and answers, as Ollama does.
	CutsPrompts bool
	// After every Burst requests, all are refused for the length of Pause.
	Burst int
	Pause time.Duration
}

// Strict returns a script that refuses what real providers are known to refuse,
// in the form in which they do, and leaves the other requests to script.
func Strict(account Account, script Script) Script {
	limiter := &limiter{burst: account.Burst, pause: account.Pause}
	return func(prompt wire.Prompt, req *http.Request) Reply {
		body, _ := io.ReadAll(req.Body)
		req.Body = io.NopCloser(bytes.NewReader(body))
		r := strictRequest{req, wire.Detect(req.Method, req.URL.String(), body), prompt, gjson.ParseBytes(body)}
		for _, check := range []func(strictRequest) *Reply{checkAddress, account.checkHeaders, checkModel, checkBody, account.checkMeans, limiter.check} {
			if refusal := check(r); refusal != nil {
				return *refusal
			}
		}
		reply := script(prompt, req)
		if account.CutsPrompts {
			reply.Input = min(len(body)/4, account.Context)
		}
		return reply
	}
}

type strictRequest struct {
	*http.Request
	dialect wire.Dialect
	prompt  wire.Prompt
	body    gjson.Result
}

func (r strictRequest) isAzure() bool { return strings.HasPrefix(r.URL.Path, "/openai/") }

// refusal returns an error with a status, or on Responses one inside a 200.
func (r strictRequest) refusal(status int, code, message string) *Reply {
	if r.dialect == wire.Responses && r.prompt.Stream {
		status = http.StatusOK
	}
	return &Reply{Status: status, Code: code, Error: message}
}

func badRequest(format string, args ...any) *Reply {
	return &Reply{Status: http.StatusBadRequest, Error: fmt.Sprintf(format, args...)}
}

var (
	plainPath     = regexp.MustCompile(`^(/openai)?/v1/(chat/completions|responses)$|^/v1/messages$|^/v1beta/`)
	versionedPath = regexp.MustCompile(`^/openai/(deployments/[^/]+/chat/completions|responses)$`)
)

func checkAddress(r strictRequest) *Reply {
	if plainPath.MatchString(r.URL.Path) || versionedPath.MatchString(r.URL.Path) && r.URL.Query().Has("api-version") {
		return nil
	}
	return &Reply{Status: http.StatusNotFound, Error: "Resource not found"}
}

func (a Account) checkHeaders(r strictRequest) *Reply {
	key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	switch {
	case r.isAzure():
		key = r.Header.Get("Api-Key")
	case r.dialect == wire.Anthropic:
		key = cmp.Or(r.Header.Get("X-Api-Key"), key)
	case r.dialect == wire.Gemini:
		key = r.Header.Get("X-Goog-Api-Key")
	}
	wrongKey := a.Key != "" && key != a.Key
	wrongWorkspace := a.Workspace != "" && r.Header.Get("Anthropic-Workspace-Id") != a.Workspace
	switch {
	case wrongKey && strings.HasPrefix(r.URL.Path, "/v1beta/"):
		return badRequest("API key not valid. Please pass a valid API key.")
	case wrongKey:
		return &Reply{Status: http.StatusUnauthorized, Error: "The key is wrong."}
	case r.dialect == wire.Anthropic && r.Header.Get("Anthropic-Version") == "":
		return badRequest("anthropic-version: header is required")
	case r.dialect == wire.Anthropic && wrongWorkspace:
		return badRequest("anthropic-workspace-id is required for this key")
	}
	return nil
}

// toolsOnlyOnResponses matches GPT-5.6 and later.
var toolsOnlyOnResponses = regexp.MustCompile(`^gpt-(5\.[6-9]|[6-9])`)

func checkModel(r strictRequest) *Reply {
	model := r.prompt.Model
	switch {
	case model == "gpt-4.1-mini":
		return &Reply{Status: http.StatusNotFound, Code: "model_not_found", Error: "The model " + model + " has been shut down."}
	case r.dialect == wire.Chat && len(r.prompt.Tools) > 0 && toolsOnlyOnResponses.MatchString(model):
		return badRequest("Function tools with reasoning_effort are not supported for %s in /v1/chat/completions. Please use /v1/responses instead.", model)
	}
	return nil
}

// checkMeans refuses a request that the account cannot pay for, or the model cannot hold.
func (a Account) checkMeans(r strictRequest) *Reply {
	tokens := len(r.body.Raw) / 4
	tooLong := a.Context > 0 && tokens > a.Context && !a.CutsPrompts
	switch {
	case a.NoCredit && r.dialect == wire.Anthropic:
		return badRequest("Your credit balance is too low to access the API.")
	case a.NoCredit:
		return r.refusal(http.StatusTooManyRequests, "insufficient_quota", "The quota is used up.")
	case tooLong && r.dialect == wire.Anthropic:
		return badRequest("prompt is too long: %d tokens > %d maximum", tokens, a.Context)
	case tooLong:
		return r.refusal(http.StatusBadRequest, "context_length_exceeded", "The input does not fit.")
	}
	return nil
}

// A limiter lets a burst of requests through, and then pauses.
type limiter struct {
	burst int
	pause time.Duration

	mu       sync.Mutex
	accepted int
	until    time.Time
}

func (l *limiter) check(r strictRequest) *Reply {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.burst > 0 && l.accepted == l.burst {
		l.accepted, l.until = 0, time.Now().Add(l.pause)
	}
	if wait := time.Until(l.until); wait > 0 {
		message := fmt.Sprintf("Too many tokens this minute. Please try again in %dms.", wait.Milliseconds()+1)
		return r.refusal(http.StatusTooManyRequests, "rate_limit_exceeded", message)
	}
	l.accepted++
	return nil
}
