package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/providers"
	"github.com/tooltape/tooltape/internal/run/child"
	"github.com/tooltape/tooltape/internal/run/session"
	"github.com/tooltape/tooltape/internal/text/lists"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/proxy"
)

// addViaFlags adds the flags that say how the command's traffic reaches tooltape.
func (r *proxyRun) addViaFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&r.proxy.Via, "via", "", "reach the command by `WAY`: proxy (HTTPS_PROXY), variables (base URLs) or both (default: the cassette's, or both)")
	flags.StringArrayVar(&r.proxy.Hosts, "host", nil, "treat the hosts that match `GLOB` as model hosts; repeatable")
}

// checkViaFlags checks --via and --host, and puts them in the form that a cassette keeps.
func (r *proxyRun) checkViaFlags() (err error) {
	if r.proxy.Via != "" {
		via, err := providers.ParseVia(r.proxy.Via)
		if err != nil {
			return fmt.Errorf("--via: %w", err)
		}
		r.proxy.Via = string(via)
	}
	for i, text := range r.proxy.Hosts {
		if r.proxy.Hosts[i], err = providers.ParseHost(text); err != nil {
			return fmt.Errorf("--host: %w", err)
		}
	}
	return nil
}

// chooseVia settles the run's way in: that of --via, or else the cassette's.
func (r *proxyRun) chooseVia(s *session.Session) (err error) {
	recorded, name := s.Manifest().Via, s.Name()
	if recorded == "" && s.IsEmpty() {
		r.proxy.Via = cmp.Or(r.proxy.Via, string(providers.ViaBoth))
	}
	r.proxy.Via = cmp.Or(r.proxy.Via, recorded)
	if r.intercept.Via, err = providers.ParseVia(cmp.Or(r.proxy.Via, string(providers.ViaVariables))); err != nil {
		return fmt.Errorf("%s: via: %w", name, err)
	}
	if len(r.proxy.Hosts) > 0 && !r.intercept.Via.Intercepts() {
		return errors.New("--host needs HTTPS_PROXY, and this run uses only base-URL variables; add --via both")
	}
	if r.proxy.Via == "" {
		s.Warn(name + " uses only base-URL variables, so other clients go unguarded; --via both changes that")
	} else if r.strict && !r.intercept.Via.Intercepts() {
		s.Warn("this run uses only base-URL variables, so --strict cannot refuse other hosts; --via both changes that")
	}
	return nil
}

// listenOptions says how to serve p for this run.
func (r *proxyRun) listenOptions(s *session.Session, p *proxy.Proxy) child.Options {
	o := child.Options{Address: r.listen, Given: r.proxy.Upstreams, Intercept: r.intercept}
	o.Intercept.Record, o.Intercept.Warn = r.session.Record, s.Warn
	if o.Intercept.Via.Intercepts() {
		recorded := s.Manifest()
		o.Intercept.RecordedURLs = s.URLsByHost()
		o.Intercept.NamedHosts = lists.Union(recorded.Hosts, r.proxy.Hosts)
		o.Intercept.Hosts = providers.ModelHosts(slices.Concat(p.Upstreams(), recorded.Upstreams), o.Intercept.NamedHosts)
	}
	return o
}

// maxHostsNamed limits the summary of a program that visits many hosts, such as a crawler.
const maxHostsNamed = 20

// noteOtherHosts names the hosts whose traffic was neither recorded nor replayed.
func (r *proxyRun) noteOtherHosts(cmd *cobra.Command) {
	hosts := r.traffic.OtherHosts
	if len(hosts) == 0 {
		return
	}
	named := plain.Line(strings.Join(hosts[:min(len(hosts), maxHostsNamed)], ", "))
	if len(hosts) > maxHostsNamed {
		named += fmt.Sprintf(" and %s more", plain.Number(len(hosts)-maxHostsNamed))
	}
	onlyTokens := len(lists.Filter(hosts, providers.IssuesTokens)) == len(hosts)
	switch {
	case r.session.Record && onlyTokens:
		note(cmd, "token exchanges are not recorded: %s", named)
	case r.session.Record:
		note(cmd, "tunnelled and not recorded: %s; --host records a host", named)
	case r.intercept.RefuseOthers:
		note(cmd, "refused, as not model hosts: %s", named)
	default:
		note(cmd, "tunnelled live and not replayed: %s", named)
	}
}

// unansweredError fails a run in which a client got nowhere at a model host.
func (r *proxyRun) unansweredError() error {
	what := plain.Line(strings.Join(r.traffic.Unanswered, "; "))
	if r.session.Record {
		return exitcode.Unfinished("not everything could be recorded: %s", what)
	}
	return exitcode.Check("replay failed: %s", what)
}
