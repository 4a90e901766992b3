package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/runner/request"
	"github.com/tooltape/tooltape/internal/run/spending"
	"github.com/tooltape/tooltape/proxy"
)

// Blame records the rows that an inquiry asks for, and returns its recording.
// Under --offline or --dry-run it only returns what is recorded. The recording
// has no exchanges if the cassette is missing, or is about other recordings.
func Blame(ctx context.Context, o Options, inquiry plan.Inquiry) (*cassettes.Recording, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	c := &cassette{options: o}
	defer c.close(proxy.Interrupted) //nolint:errcheck // a run that sends requests closes the cassette itself
	past, err := c.readInquiry()
	if err != nil {
		return nil, err
	}
	continuing := past != nil && past.Fingerprint == inquiry.Plan.Fingerprint
	outdated := past != nil && !continuing
	if outdated {
		note(o.Notes, "%s is an inquiry into other recordings, so its rows do not count.", o.Cassette)
	}
	if continuing {
		inquiry.Plan.Settings.Price = past.Settings.Price
	}
	inquiry.Plan.Settings, err = o.settings(inquiry.Plan.Settings)
	if err != nil {
		return nil, err
	}
	planJSON, err := json.MarshalIndent(inquiry.Plan, "", "  ")
	if err != nil {
		return nil, err
	}
	if !o.live() {
		recording := cassettes.Recording{Exchanges: func(func(*cassettes.Exchange, error) bool) {}}
		if continuing {
			recording = *c.session.Recording()
		}
		recording.Manifest.Plan = planJSON
		return &recording, nil
	}

	to, err := o.endpointFor(inquiry)
	if err != nil {
		return nil, err
	}
	if continuing {
		if err := c.checkSamePath(to); err != nil {
			return nil, err
		}
	}
	// Approving drops the rows that this run does not use, which are all the old ones.
	if err := c.open(access{record: true, approve: outdated}); err != nil {
		return nil, err
	}
	return c.recordInquiry(ctx, inquiry, to, planJSON)
}

// readInquiry returns the plan of the inquiry in the cassette, or nil if it is empty.
func (c *cassette) readInquiry() (*plan.Plan, error) {
	name := c.options.Cassette
	if _, err := os.Stat(location.Resolve(name)); err != nil && c.options.Offline {
		return nil, nil
	}
	if err := c.open(access{}); err != nil {
		return nil, err
	}
	manifest := c.session.Manifest()
	past, err := plan.Of(manifest)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case past == nil && len(manifest.Upstreams) == 0:
		return nil, nil
	case past == nil || past.Blame == nil:
		return nil, fmt.Errorf("%s was not recorded by blame; name another file with --cassette", name)
	}
	return past, nil
}

// endpointFor returns where an inquiry's requests go. If the user names no
// upstream, the default must be the one that the recordings came from.
func (o Options) endpointFor(inquiry plan.Inquiry) (endpoint, error) {
	settings := inquiry.Plan.Settings
	if bytes.Contains(settings.ExtraBody, []byte(scrub.Placeholder)) {
		return endpoint{}, errors.New("the recordings were made with a credential in --extra-body, which is not saved, so blame cannot build their requests")
	}
	to, err := o.endpoint(request.APIs[settings.API])
	if err != nil {
		return endpoint{}, err
	}
	recorded, err := url.Parse(inquiry.Upstream)
	if err != nil {
		return endpoint{}, fmt.Errorf("the upstream in the manifest is damaged: %w", err)
	}
	if o.Upstream == "" && recorded.Hostname() != to.base.Hostname() {
		return endpoint{}, fmt.Errorf("the recordings were made at %s, and not at %s; say where to send fresh rows with --upstream", address(recorded), address(to.base))
	}
	return to, nil
}

// checkSamePath refuses an upstream at which the recorded rows would not be
// found, since requests are matched by their path.
func (c *cassette) checkSamePath(to endpoint) error {
	for _, upstream := range c.session.Manifest().Upstreams {
		if recorded, err := url.Parse(upstream.URL); err == nil && recorded.Path != to.base.Path {
			return fmt.Errorf("%s was recorded at %s; give that --upstream, or start anew with another --cassette", c.options.Cassette, address(recorded))
		}
	}
	return nil
}

// recordInquiry holds the inquiry, and saves the cassette however far it got.
func (c *cassette) recordInquiry(ctx context.Context, inquiry plan.Inquiry, to endpoint, planJSON []byte) (*cassettes.Recording, error) {
	o, s := c.options, c.session
	player := newTrialPlayer(ctx)
	p, err := s.Start(proxy.Options{Upstreams: []string{to.base.String()}, Plan: planJSON, Sealed: inquiry.Sealed, Order: player.rank})
	if err != nil {
		return nil, err
	}
	player.executor = &executor{
		client:    client{endpoint: to, proxy: p},
		options:   o,
		rowNoun:   "row",
		openEnded: true,
		private:   inquiry.Sealed,
		spending:  spending.Meter{Prices: plan.OnePrice(inquiry.Plan.Settings.Price), Budget: o.Budget},
	}
	inquiry.Pursue(player.play)
	player.noteSpending(player.end)

	runErr := cmp.Or(player.stopped, player.refused)
	if err := c.close(proxy.Done); err != nil {
		return nil, errors.Join(err, runErr)
	}
	if player.end == stoppedBeforeAnyAnswer && !errors.Is(runErr, spending.ErrOverBudget) {
		return nil, runErr
	}
	return s.Recording(), runErr
}
