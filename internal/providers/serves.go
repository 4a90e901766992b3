package providers

import "net/url"

// Serves reports whether a base URL is at one of the provider's own hosts.
func (p *Provider) Serves(base *url.URL) bool { return p.hosts.Match(base) }
