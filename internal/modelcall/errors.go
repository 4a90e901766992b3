package modelcall

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/wire"
)

// An errorRule gives the kind of an error that has a certain status, or that says
// certain words in its code or its message.
type errorRule struct {
	kind   Kind
	status int
	words  *regexp.Regexp
	// dialect, if set, limits the rule to one dialect.
	dialect wire.Dialect
}

// errorRules are tried in order. Words come before most statuses, because
// providers send the same error with a 400, a 429 or inside a 200.
var errorRules = []errorRule{
	{kind: NoCredit, words: anyOf(
		`insufficient_quota`, `billing_(hard_limit_reached|not_active)`, `credit_balance_exhausted`, // OpenAI
		`spend_limit_(exceeded|reached)`, `organization_usage_limit_exceeded`,
		`credit balance is too low`, `billing_error`, `reached your (specified )?(workspace )?API usage limits`, // Anthropic
		`exceeded_current_quota_error`, `insufficient[ _](balance|credits)`, // Moonshot, DeepSeek, OpenRouter
		`used all available credits`, `budget has been exceeded`, // xAI, LiteLLM
	)},
	{kind: MissingHeader, words: anyOf(
		`anthropic-workspace-id\W* (header )?is required`,
		`\b(anthropic|openai|x)-[\w-]+\W* header (is )?(required|missing)`, `missing (required )?header`,
	)},
	{kind: BadKey, status: http.StatusUnauthorized},
	{kind: BadKey, words: anyOf(
		`API key (not valid|expired)`, `pass a valid API key`, // Gemini
		`incorrect API key`, `invalid[ _]api[ _]key`, `authentication_error`,
	)},
	{kind: NoCredit, status: http.StatusPaymentRequired},
	{kind: Forbidden, status: http.StatusForbidden},
	{kind: NeedsResponses, dialect: wire.Chat, words: anyOf(
		`\b(use|supported (in|on|by)) (the )?\W?(/?v1/responses|Responses (API|endpoint))`,
	)},
	{kind: WrongAPI, status: http.StatusNotFound},
	{kind: WrongAPI, status: http.StatusMethodNotAllowed},
	{kind: TooLong, status: http.StatusRequestEntityTooLarge},
	{kind: TooLong, words: anyOf(
		`context_length_exceeded`, `maximum context (length|limit)`, `exceeds the context window`, // OpenAI, vLLM, Mistral
		`request too large for`,                              // OpenAI: above a minute's tokens, so waiting cannot help
		`(prompt|input) is too long`, `exceed context limit`, // Anthropic, Bedrock
		`exceeds the maximum number of tokens allowed`, `maximum prompt length is`, // Gemini, xAI
		`exceeds the available context size`, `(longer|greater) than the (model's )?context length`, // llama.cpp, SGLang, LM Studio
	)},
	{kind: RateLimit, status: http.StatusTooManyRequests},
	{kind: RateLimit, words: anyOf(`rate[ _]limit[ _](exceeded|reached|error)`, `too_many_requests`, `RESOURCE_EXHAUSTED`)},
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
}

// kindOfError returns the kind of a response that holds an error, whatever its status.
func kindOfError(response cassettes.Response, dialect wire.Dialect, turn wire.Turn) Kind {
	codes := wire.ErrorCodes(dialect, response.Status, response.Body)
	said := strings.Join(codes, " ") + " " + turn.Error
	status := response.Status
	if status < 400 && len(codes) > 0 {
		// Inside a 200, OpenRouter and Gemini give the real status as the code.
		status, _ = strconv.Atoi(codes[0])
	}
	for _, rule := range errorRules {
		inDialect := rule.dialect == "" || rule.dialect == dialect
		hasStatus := rule.status != 0 && rule.status == status
		saysWords := rule.words != nil && rule.words.MatchString(said)
		if inDialect && (hasStatus || saysWords) {
			return rule.kind
		}
	}
	if isRetryableStatus(response.Status) {
		return Transient
	}
	return Refused
}

// waitInMessage matches "try again in 1m2.5s" (OpenAI, Groq), "retry in 23.4s"
// (Gemini) and "retry after 6 seconds" (Azure).
var waitInMessage = regexp.MustCompile(`(?i)(?:try again|retry) (?:in|after) ((?:\d[\d.]* ?(?:ms|milliseconds?|seconds?|minutes?|hours?|[smh]))+)\b`)

var shortUnits = strings.NewReplacer(" ", "", "milliseconds", "ms", "millisecond", "ms",
	"seconds", "s", "second", "s", "minutes", "m", "minute", "m", "hours", "h", "hour", "h")

// WaitInMessage returns the wait that the error's message asks for. An error
// inside a stream has no headers of its own in which to ask.
func (o Outcome) WaitInMessage() (wait time.Duration, asked bool) {
	found := waitInMessage.FindStringSubmatch(o.Turn.Error)
	if found == nil {
		return 0, false
	}
	wait, err := time.ParseDuration(shortUnits.Replace(strings.ToLower(found[1])))
	return wait, err == nil
}
