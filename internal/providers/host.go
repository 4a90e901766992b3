package providers

import (
	"slices"
	"strings"
)

// IsHost reports whether a host name is one of a provider's.
func IsHost(name string) bool {
	return slices.ContainsFunc(all, func(p *Provider) bool { return strings.HasSuffix(strings.ToLower(name), p.hostSuffix) })
}
