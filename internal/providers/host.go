package providers

import "net/url"

// IsHost reports whether a host name is one of a provider's.
func IsHost(name string) bool { return knownHosts.Match(&url.URL{Host: name}) }
