package mcp

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/tooltape/tooltape/internal/plan/suite"
	"github.com/tooltape/tooltape/internal/text/weburl"
	"github.com/tooltape/tooltape/internal/text/yamlfile"
)

// A ConfiguredServer is one server in a client's config, such as mcp.json.
type ConfiguredServer struct {
	Name string
	*suite.Server
	Root string // the folder in which its command runs
}

// configKey matches the key under which clients list their servers.
var configKey = regexp.MustCompile(`"(mcpServers|servers)"\s*:\s*(//.*\s*)*\{`)

// IsConfig reports whether the file at path is a client's config. It looks only
// for the key, so that [ReadConfig] can explain a config that is not valid JSON.
func IsConfig(path string) bool {
	text, err := readTextFile(path)
	if err != nil {
		return false
	}
	// A tool list may have a parameter named "servers", but it is valid as it is.
	if root, err := yamlfile.Parse(path, []byte(text)); err == nil {
		return yamlfile.Get(root, "mcpServers", "servers", "mcp") != nil
	}
	return configKey.MatchString(text)
}

// ReadConfig returns the servers in a client's config, without those that are
// disabled. The file is JSON, and may have comments and trailing commas.
func ReadConfig(path string) ([]ConfiguredServer, error) {
	text, err := readTextFile(path)
	if err != nil {
		return nil, err
	}
	// Comments become spaces, so every line keeps its number.
	data, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return nil, fmt.Errorf("%s: %s", path, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	node, err := yamlfile.Parse(path, data)
	if err != nil {
		return nil, err
	}
	var problems yamlfile.Problems
	root := yamlfile.Root(path, node, "the config", &problems)
	if root.Has("mcp") { // VS Code's settings.json
		root = root.Get("mcp")
	}
	var servers []ConfiguredServer
	for _, entry := range root.Get("mcpServers", "servers").Entries() {
		disabled := entry.Has("disabled") && entry.Get("disabled").Bool()
		if !disabled {
			servers = append(servers, readServer(entry, projectFolder(path)))
		}
	}
	if len(servers) == 0 && len(problems) == 0 {
		root.Fail("the config has no server that is enabled")
	}
	return servers, problems.Err()
}

// projectFolder returns the folder that a client has open when it reads this config.
func projectFolder(config string) string {
	folder := filepath.Dir(config)
	if name := filepath.Base(folder); name == ".vscode" || name == ".cursor" {
		return filepath.Dir(folder)
	}
	return folder
}

func readServer(entry yamlfile.Value, project string) ConfiguredServer {
	server := ConfiguredServer{Name: entry.Name, Server: &suite.Server{}, Root: project}
	variables := configVariables{project}
	address := entry.Get("url", "serverUrl", "httpUrl")
	switch {
	case entry.Has("type") && entry.Get("type").Text() == "sse":
		entry.Fail("%s uses the older SSE transport, which tooltape does not speak; give a saved list of its tools instead", entry.Name)
	case entry.Has("command"):
		server.Command = []string{variables.filled(entry.Get("command"))}
		if entry.Has("args") {
			for _, argument := range entry.Get("args").Items("an argument") {
				server.Command = append(server.Command, variables.filled(argument))
			}
		}
		server.Env = variables.settings(entry.Get("env"))
	case !address.IsNull():
		server.URL = variables.filled(address)
		if _, ok := weburl.Parse(server.URL); !ok {
			address.Fail("the URL of %s must start with http:// or https:// and a host", entry.Name)
		}
		server.Headers = variables.settings(entry.Get("headers"))
	default:
		entry.Fail("%s needs a command or a url", entry.Name)
	}
	if entry.Has("cwd") {
		server.Root = suite.ResolvePath(project, variables.filled(entry.Get("cwd")))
	}
	return server
}

// configVariables reads the ways in which clients write a variable: ${NAME},
// ${env:NAME}, ${NAME:-default}, ${workspaceFolder} and ${userHome}.
type configVariables struct{ project string }

var configVariable = regexp.MustCompile(`\$\{[^}]*\}`)

// settings reads an environment or headers. A variable that is set stays ${NAME},
// so that its value is masked wherever the server repeats it.
func (c configVariables) settings(v yamlfile.Value) map[string]string {
	if v.IsNull() {
		return nil
	}
	settings := map[string]string{}
	for _, entry := range v.Entries() {
		settings[entry.Name] = c.replace(entry, func(name string) string { return "${" + name + "}" })
	}
	return settings
}

// filled returns the text of v with the value of each variable.
func (c configVariables) filled(v yamlfile.Value) string { return c.replace(v, os.Getenv) }

func (c configVariables) replace(v yamlfile.Value, valueOf func(name string) string) string {
	return configVariable.ReplaceAllStringFunc(v.Text(), func(variable string) string {
		name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(strings.Trim(variable, "${}"), "env:"), ":-")
		_, isSet := os.LookupEnv(name)
		switch {
		case name == "workspaceFolder":
			absolute, _ := filepath.Abs(c.project)
			return cmp.Or(absolute, c.project)
		case name == "userHome":
			home, _ := os.UserHomeDir()
			return home
		case strings.HasPrefix(name, "input:"):
			v.Fail("%s is something that the client asks you for; write ${env:NAME} and export NAME instead", variable)
		case isSet:
			return valueOf(name)
		case !hasFallback:
			v.Fail("the variable %s is not set; export it", name)
		}
		return fallback
	})
}

func readTextFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := readText(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}
