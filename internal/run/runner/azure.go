package runner

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/internal/wire"
)

// Azure serves OpenAI's APIs, with its own addresses and its own header for the key.

// The variables that OpenAI's SDKs read for Azure.
const (
	azureEndpointVar = "AZURE_OPENAI_ENDPOINT"
	azureKeyVar      = "AZURE_OPENAI_API_KEY"
	azureTokenVar    = "AZURE_OPENAI_AD_TOKEN"
	azureVersionVar  = "OPENAI_API_VERSION"
)

var azureHosts = []string{".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com", ".openai.azure.us", ".openai.azure.cn"}

// isAzure reports whether u is Azure's, or that of a gateway that imitates it.
func isAzure(u *url.URL) bool {
	hasHost := slices.ContainsFunc(azureHosts, func(suffix string) bool { return strings.HasSuffix(strings.ToLower(u.Hostname()), suffix) })
	return hasHost || u.Query().Has("api-version") || strings.Contains(u.Path, "/openai/deployments/")
}

// useAzureAddress turns e.base into a base URL and an API version. It may be a
// resource's endpoint, a base URL, or the whole URL that Azure's portal shows.
func (e *endpoint) useAzureAddress() {
	query := e.base.Query()
	e.apiVersion = query.Get("api-version")
	query.Del("api-version")
	e.base.RawQuery, e.base.RawPath = query.Encode(), ""

	path := strings.TrimSuffix(strings.TrimSuffix(e.base.Path, "/chat/completions"), "/responses")
	resource, _, namesDeployment := strings.Cut(path, "/deployments/")
	switch {
	case path == "" || path == "/openai" && e.api.Dialect == wire.Chat:
		// This path needs neither a deployment nor a version.
		path, e.apiVersion = "/openai/v1", ""
	case namesDeployment && e.api.Dialect == wire.Responses:
		path = resource // Responses takes the deployment from the body alone
	}
	e.base.Path = path
	if !strings.HasSuffix(path, "/v1") {
		e.apiVersion = cmp.Or(e.apiVersion, os.Getenv(azureVersionVar))
	}
}

// isEntraToken tells a Microsoft Entra token, which is a JWT, from an API key.
func isEntraToken(key string) bool { return strings.HasPrefix(key, "eyJ") }
