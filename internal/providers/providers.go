// Package providers holds what tooltape knows about each model provider: its
// host, the environment variables that its SDKs read, and its limits on tools.
//
// From those facts, [Resolve] chooses the upstreams for a recording run, and
// [Environment] points a program's SDKs at the proxy. To add a provider, add
// an entry to hosts.go, or to this file if its SDKs' base-URL variables are set too.
package providers

import (
	"cmp"
	"regexp"
	"slices"
)

// A Provider is a company that serves models, and the SDKs that call it.
type Provider struct {
	Name   string // in cassettes and flags, such as "openai"
	Title  string // in messages, such as "OpenAI"
	Limits *Limits

	hosts   Hosts
	baseURL string // the SDKs' default; empty if each customer has an address of their own
	// addedPath matches the end of a base URL that the SDKs add by themselves.
	// It is left out of the address that they are given.
	addedPath *regexp.Regexp

	baseVars  []string // hold the base URL; the official SDK's variable is first
	keyVars   []string // hold the API key
	tokenVars []string // hold other credentials, which the SDKs accept in place of a key

	customHeadersVar string            // holds more headers, one to a line
	headerVars       map[string]string // by header, the variable that holds its value
}

// Limits are a provider's rules for tool definitions. It rejects the whole
// request if one tool breaks them. The runner removes BannedAtRoot from what it
// sends, so a change to that list changes requests that are already recorded.
type Limits struct {
	ToolName     NameRule
	PropertyName NameRule
	MaxTools     int      // in one request; 0 if no limit is known
	BannedAtRoot []string // keywords that the top level of a schema must not have
	NeedsItems   bool     // every array in a schema must have "items"
	// NeedsProperties is true if every object in a schema must have "properties".
	NeedsProperties bool
}

// A NameRule says which names a provider accepts. The zero value accepts all.
type NameRule struct {
	pattern     *regexp.Regexp
	Description string // the pattern in words
}

// Rejects reports whether name breaks the rule.
func (r NameRule) Rejects(name string) bool { return r.pattern != nil && !r.pattern.MatchString(name) }

// all lists the providers. A run with no --upstream serves them in this order.
var all = []*Provider{OpenAI, Anthropic, gemini, azure}

// OpenAI serves Chat Completions and Responses.
var OpenAI = &Provider{
	Name:     "openai",
	Title:    "OpenAI",
	hosts:    Hosts{"api.openai.com", "*.api.openai.com"},
	baseURL:  "https://api.openai.com/v1",
	baseVars: []string{"OPENAI_BASE_URL", "OPENAI_API_BASE"},
	keyVars:  []string{"OPENAI_API_KEY"},

	customHeadersVar: "OPENAI_CUSTOM_HEADERS",
	headerVars:       map[string]string{"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"},

	Limits: &Limits{
		ToolName:        NameRule{regexp.MustCompile(`^[\w-]{1,64}$`), "1 to 64 ASCII letters, digits, _ or -"},
		MaxTools:        128, // on Chat Completions only
		BannedAtRoot:    []string{"oneOf", "anyOf", "allOf", "enum", "not"},
		NeedsItems:      true,
		NeedsProperties: true,
	},
}

// Anthropic serves the Messages API.
var Anthropic = &Provider{
	Name:      "anthropic",
	Title:     "Anthropic",
	hosts:     Hosts{"api.anthropic.com"},
	baseURL:   "https://api.anthropic.com",
	addedPath: regexp.MustCompile(`/v1(/messages)?$`),
	baseVars:  []string{"ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL"},
	keyVars:   []string{"ANTHROPIC_API_KEY"},
	tokenVars: []string{"ANTHROPIC_AUTH_TOKEN"},

	customHeadersVar: "ANTHROPIC_CUSTOM_HEADERS",

	Limits: &Limits{
		ToolName:     NameRule{regexp.MustCompile(`^[\w-]{1,128}$`), "1 to 128 ASCII letters, digits, _ or -"},
		PropertyName: NameRule{regexp.MustCompile(`^[\w.-]{1,64}$`), "1 to 64 ASCII letters, digits, _, . or -"},
		BannedAtRoot: []string{"oneOf", "anyOf", "allOf"},
	},
}

var gemini = &Provider{
	Name:      "gemini",
	Title:     "Gemini",
	hosts:     Hosts{"generativelanguage.googleapis.com"},
	baseURL:   "https://generativelanguage.googleapis.com",
	addedPath: regexp.MustCompile(`/v1(beta|alpha)?(/openai)?$`),
	baseVars:  []string{"GOOGLE_GEMINI_BASE_URL"},
	keyVars:   []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
	Limits: &Limits{
		ToolName:     NameRule{regexp.MustCompile(`^[A-Za-z_][\w.:-]{0,127}$`), "an ASCII letter or _, then up to 127 of those, digits, ., : or -"},
		PropertyName: NameRule{regexp.MustCompile(`^[A-Za-z_]\w{0,63}$`), "an ASCII letter or _, then up to 63 of those or digits"},
		MaxTools:     512,
		NeedsItems:   true,
	},
}

// azure serves OpenAI's models, so it has no limits of its own.
var azure = &Provider{
	Name:      "azure",
	Title:     "Azure",
	hosts:     Hosts{"*.openai.azure.com"},
	addedPath: regexp.MustCompile(`/openai(/.*)?$`),
	baseVars:  []string{"AZURE_OPENAI_ENDPOINT"},
	keyVars:   []string{"AZURE_OPENAI_API_KEY"},
	tokenVars: []string{"AZURE_OPENAI_AD_TOKEN"},
}

// Named returns the provider with the given name, or nil if there is none.
func Named(name string) *Provider {
	i := slices.IndexFunc(all, func(p *Provider) bool { return p.Name == name })
	if i < 0 {
		return nil
	}
	return all[i]
}

// WithLimits returns the names of the providers that have [Limits].
func WithLimits() (names []string) {
	for _, p := range all {
		if p.Limits != nil {
			names = append(names, p.Name)
		}
	}
	return names
}

// An SDK describes how a provider's official clients are configured.
type SDK struct {
	KeyVar  string // the variable that holds the API key
	BaseVar string // the variable that holds the base URL
	Home    string // the base URL when that variable is not set

	TokenVar         string            // the variable that holds a bearer token, if the SDKs take one
	CustomHeadersVar string            // the variable that holds more headers, one to a line
	HeaderVars       map[string]string // by header, the variable that holds its value
}

// SDK returns the settings of p's official clients.
func (p *Provider) SDK() SDK {
	return SDK{
		KeyVar: p.keyVars[0], BaseVar: p.baseVars[0], Home: p.baseURL,
		TokenVar: cmp.Or(p.tokenVars...), CustomHeadersVar: p.customHeadersVar, HeaderVars: p.headerVars,
	}
}
