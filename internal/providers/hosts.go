package providers

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
)

// intercepted lists the providers that are reached through HTTPS_PROXY alone. An
// entry needs only its hosts, and the variables for keys that serve nothing but models.
var intercepted = []*Provider{
	{Name: "vertex", hosts: Hosts{"aiplatform.googleapis.com", "*-aiplatform.googleapis.com", "aiplatform.*.rep.googleapis.com"}},
	{
		Name:  "bedrock",
		hosts: Hosts{"bedrock-runtime*.amazonaws.com", "bedrock-agent-runtime.*.amazonaws.com", "*.bedrock-runtime.*.vpce.amazonaws.com", "bedrock-mantle.*.api.aws"},
		// A placeholder here would make the SDKs pass over AWS credentials.
		tokenVars: []string{"AWS_BEARER_TOKEN_BEDROCK"},
	},
	{
		Name:    "foundry",
		hosts:   Hosts{"*.services.ai.azure.com", "*.models.ai.azure.com", "*.cognitiveservices.azure.com", "models.github.ai"},
		keyVars: []string{"ANTHROPIC_FOUNDRY_API_KEY", "AZURE_AI_API_KEY", "AZURE_API_KEY"},
	},
	{Name: "groq", hosts: Hosts{"api.groq.com"}, keyVars: []string{"GROQ_API_KEY"}},
	{Name: "mistral", hosts: Hosts{"api.mistral.ai", "codestral.mistral.ai"}, keyVars: []string{"MISTRAL_API_KEY"}, tokenVars: []string{"CODESTRAL_API_KEY"}},
	{Name: "openrouter", hosts: Hosts{"openrouter.ai"}, keyVars: []string{"OPENROUTER_API_KEY"}},
	{Name: "deepseek", hosts: Hosts{"api.deepseek.com"}, keyVars: []string{"DEEPSEEK_API_KEY"}},
	{Name: "xai", hosts: Hosts{"api.x.ai"}, keyVars: []string{"XAI_API_KEY"}},
	{Name: "together", hosts: Hosts{"api.together.xyz", "api.together.ai"}, keyVars: []string{"TOGETHER_API_KEY", "TOGETHERAI_API_KEY", "TOGETHER_AI_API_KEY"}},
	{Name: "cohere", hosts: Hosts{"api.cohere.com", "api.cohere.ai"}, keyVars: []string{"CO_API_KEY", "COHERE_API_KEY"}},
	{Name: "fireworks", hosts: Hosts{"api.fireworks.ai"}, keyVars: []string{"FIREWORKS_API_KEY", "FIREWORKS_AI_API_KEY"}},
	{Name: "cerebras", hosts: Hosts{"api.cerebras.ai"}, keyVars: []string{"CEREBRAS_API_KEY"}},
	{Name: "sambanova", hosts: Hosts{"api.sambanova.ai"}, keyVars: []string{"SAMBANOVA_API_KEY"}},
	{Name: "deepinfra", hosts: Hosts{"api.deepinfra.com"}, keyVars: []string{"DEEPINFRA_API_KEY"}},
	{Name: "perplexity", hosts: Hosts{"api.perplexity.ai"}, keyVars: []string{"PERPLEXITY_API_KEY", "PERPLEXITYAI_API_KEY"}},
	{Name: "moonshot", hosts: Hosts{"api.moonshot.ai", "api.moonshot.cn"}, keyVars: []string{"MOONSHOT_API_KEY"}},
	{Name: "dashscope", hosts: Hosts{"dashscope.aliyuncs.com", "dashscope-intl.aliyuncs.com"}, keyVars: []string{"DASHSCOPE_API_KEY"}},
	{Name: "zai", hosts: Hosts{"api.z.ai"}, keyVars: []string{"ZAI_API_KEY"}},
	{Name: "voyage", hosts: Hosts{"api.voyageai.com"}, keyVars: []string{"VOYAGE_API_KEY"}},
	{Name: "vercel", hosts: Hosts{"ai-gateway.vercel.sh"}, keyVars: []string{"AI_GATEWAY_API_KEY"}},
	{Name: "nvidia", hosts: Hosts{"integrate.api.nvidia.com"}, keyVars: []string{"NVIDIA_NIM_API_KEY"}},
	{Name: "ollama-cloud", hosts: Hosts{"ollama.com"}, tokenVars: []string{"OLLAMA_API_KEY"}},
	{Name: "huggingface", hosts: Hosts{"router.huggingface.co"}}, // its token also downloads files
}

// These hosts trade a cloud's credentials for tokens.
var (
	AWSTokenHosts    = Hosts{"sts.amazonaws.com", "sts.*.amazonaws.com", "sts-fips.*.amazonaws.com", "oidc.*.amazonaws.com", "portal.sso.*.amazonaws.com"}
	GoogleTokenHosts = Hosts{"oauth2.googleapis.com", "sts.googleapis.com", "iamcredentials.googleapis.com", "accounts.google.com"}
	EntraTokenHosts  = Hosts{"login.microsoftonline.com", "login.microsoftonline.us", "login.windows.net"}

	tokenHosts = slices.Concat(AWSTokenHosts, GoogleTokenHosts, EntraTokenHosts)
)

// IssuesTokens reports whether host is a cloud's token service.
func IssuesTokens(host string) bool { return tokenHosts.Match(&url.URL{Host: host}) }

// Hosts are patterns in lower case, in which * stands for any text. A pattern
// without a port matches every port.
type Hosts []string

var knownHosts = func() (hosts Hosts) {
	for _, p := range slices.Concat(all, intercepted) {
		hosts = append(hosts, p.hosts...)
	}
	return hosts
}()

// ModelHosts returns the hosts whose traffic a run records or replays: those of
// the known providers, of the run's upstreams, and of its --host patterns.
func ModelHosts(upstreams []cassettes.Upstream, patterns []string) Hosts {
	hosts := slices.Concat(Hosts(patterns), knownHosts)
	for _, upstream := range upstreams {
		if u, err := url.Parse(upstream.URL); err == nil {
			hosts = append(hosts, hostAndPort(u))
		}
	}
	return hosts
}

// Match reports whether a pattern matches u's host.
func (h Hosts) Match(u *url.URL) bool {
	host, address := strings.ToLower(u.Hostname()), hostAndPort(u)
	return slices.ContainsFunc(h, func(pattern string) bool {
		return matches(pattern, host) || matches(pattern, address)
	})
}

func matches(pattern, text string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == text
	}
	matched, _ := path.Match(pattern, text)
	return matched
}

func hostAndPort(u *url.URL) string {
	port := "443"
	if u.Scheme == "http" {
		port = "80"
	}
	return net.JoinHostPort(strings.ToLower(u.Hostname()), cmp.Or(u.Port(), port))
}

var hostPattern = regexp.MustCompile(`^[a-z0-9_*][a-z0-9_*.-]*(:\d{1,5})?$`)

// ParseHost reads a value of --host.
func ParseHost(text string) (pattern string, err error) {
	pattern = strings.TrimRight(strings.ToLower(strings.TrimSpace(text)), ".")
	if hostPattern.MatchString(pattern) {
		return pattern, nil
	}
	// The text is not shown, since a URL may hold a key.
	return "", errors.New("want one host name with no scheme or path, such as llm.example.com, *.example.com or example.com:8443")
}

// NameAt returns the name of the provider whose SDKs call origin by default, or "".
func NameAt(origin *url.URL) string {
	for _, p := range all {
		if home, err := url.Parse(p.baseURL); err == nil && home.Host == origin.Host {
			return p.Name
		}
	}
	return ""
}

// PlaceholderKeys returns the NAME=value pairs that put a placeholder in place of
// every key that serves only a model provider. A client that finds a way around
// tooltape then fails, and spends nothing.
func PlaceholderKeys() (env []string) {
	for _, p := range slices.Concat(all, intercepted) {
		hasToken := anySet(p.tokenVars...)
		for _, variable := range slices.Concat(p.keyVars, p.tokenVars) {
			// SDKs refuse to start without a key, and some refuse a key beside a token.
			needed := slices.Contains(p.keyVars, variable) && !hasToken
			isGeneral := variable == generalGoogleKey && isSet(variable)
			if (isSet(variable) || needed) && !isGeneral {
				env = append(env, variable+"="+scrub.Placeholder)
			}
		}
	}
	// Vercel's SDK has a variable of its own for Gemini's key.
	return append(env, "GOOGLE_GENERATIVE_AI_API_KEY="+scrub.Placeholder)
}

// generalGoogleKey also opens Google's other APIs, such as search and maps.
const generalGoogleKey = "GOOGLE_API_KEY"
