package intercept

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/providers"
)

// A cloud's credentials serve more than models, so replay never replaces them.
// Where there are none it supplies placeholders, because the cloud's SDKs would
// otherwise ask a metadata address and then refuse to start.
type cloud struct {
	tokenHosts providers.Hosts
	variables  []string // hold credentials, or say where they are
	files      func(home string) []string
	// placeholders returns the variables to add. It may write files to folder.
	placeholders func(folder string, recorded []*url.URL) ([]string, error)
}

var clouds = []cloud{
	{
		tokenHosts: providers.AWSTokenHosts,
		variables: []string{
			"AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_WEB_IDENTITY_TOKEN_FILE",
			"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI",
		},
		files: func(home string) []string {
			return []string{
				cmp.Or(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), filepath.Join(home, ".aws/credentials")),
				cmp.Or(os.Getenv("AWS_CONFIG_FILE"), filepath.Join(home, ".aws/config")),
			}
		},
		placeholders: awsPlaceholders,
	},
	{
		tokenHosts: providers.GoogleTokenHosts,
		variables:  []string{"GOOGLE_APPLICATION_CREDENTIALS"},
		files: func(home string) []string {
			folder := cmp.Or(os.Getenv("CLOUDSDK_CONFIG"), filepath.Join(home, ".config/gcloud"))
			return []string{filepath.Join(folder, "application_default_credentials.json")}
		},
		placeholders: googlePlaceholders,
	},
	{
		// Azure's model clients take a key, so they need nothing more.
		tokenHosts:   providers.EntraTokenHosts,
		variables:    []string{"AZURE_CLIENT_SECRET", "AZURE_CLIENT_CERTIFICATE_PATH", "AZURE_FEDERATED_TOKEN_FILE"},
		files:        func(home string) []string { return []string{filepath.Join(home, ".azure/msal_token_cache.json")} },
		placeholders: func(string, []*url.URL) ([]string, error) { return nil, nil },
	},
}

// credentialSetting matches the settings that give credentials, in the files that
// clouds list. An AWS config file that only sets a region has none.
var credentialSetting = regexp.MustCompile(`(?i)aws_access_key_id|role_arn|sso_|login_session|credential_|"type"|token`)

func cloudsWithoutCredentials() []cloud {
	return slices.DeleteFunc(slices.Clone(clouds), cloud.hasCredentials)
}

func (c cloud) hasCredentials() bool {
	for _, name := range c.variables {
		if value := os.Getenv(name); value != "" && value != scrub.Placeholder {
			return true
		}
	}
	home, _ := os.UserHomeDir()
	for _, file := range c.files(home) {
		if text, _ := os.ReadFile(file); credentialSetting.Match(text) {
			return true
		}
	}
	return false
}

// makesTokensFor reports whether the token exchanges at host may be using placeholders.
func (in *Interceptor) makesTokensFor(host string) bool {
	return slices.ContainsFunc(in.clouds, func(c cloud) bool { return c.tokenHosts.Match(&url.URL{Host: host}) })
}

func (in *Interceptor) cloudPlaceholders() (env []string, err error) {
	for _, c := range in.clouds {
		pairs, err := c.placeholders(in.folder, in.options.RecordedURLs)
		if err != nil {
			return nil, err
		}
		env = append(env, pairs...)
	}
	return env, nil
}

// The region and the project are part of a request's URL, and they usually come
// from the same files as the credentials. So they are taken from the cassette.
var (
	bedrockRegion = regexp.MustCompile(`^https://bedrock[a-z-]*\.([a-z0-9-]+)\.`)
	vertexProject = regexp.MustCompile(`^https://[a-z0-9.-]*aiplatform[a-z.]*/\w+/projects/([\w.:-]+)/`)
)

func awsPlaceholders(_ string, recorded []*url.URL) ([]string, error) {
	env := []string{"AWS_ACCESS_KEY_ID=" + scrub.Placeholder, "AWS_SECRET_ACCESS_KEY=" + scrub.Placeholder}
	return append(env, fromRecording(recorded, bedrockRegion, "AWS_REGION", "AWS_DEFAULT_REGION")...), nil
}

func googlePlaceholders(folder string, recorded []*url.URL) ([]string, error) {
	file := filepath.Join(folder, "google_credentials.json")
	text := fmt.Sprintf(`{"type": "authorized_user", "client_id": %q, "client_secret": %[1]q, "refresh_token": %[1]q}`, scrub.Placeholder)
	env := append(fromRecording(recorded, vertexProject, "GOOGLE_CLOUD_PROJECT"), "GOOGLE_APPLICATION_CREDENTIALS="+file)
	return env, os.WriteFile(file, []byte(text), 0o644)
}

// fromRecording sets variables to what pattern captures in the first recorded URL
// that it matches. It sets none if the user has set one of them.
func fromRecording(recorded []*url.URL, pattern *regexp.Regexp, variables ...string) (env []string) {
	if slices.ContainsFunc(variables, func(name string) bool { return os.Getenv(name) != "" }) {
		return nil
	}
	for _, u := range recorded {
		if parts := pattern.FindStringSubmatch(u.String()); parts != nil {
			for _, name := range variables {
				env = append(env, name+"="+parts[1])
			}
			break
		}
	}
	return env
}
