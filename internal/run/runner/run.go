// Package runner sends the requests of a sweep or a suite through the proxy.
//
// A run has four steps:
//
//  1. Read what earlier runs left in the cassette (cassette.go).
//  2. Turn the flags into a job: the rows that the user wants, and how they
//     differ from what was recorded (job.go, sweep.go and eval.go).
//  3. Look up each row in the recording to plan the work that is left (work.go).
//     This step sends nothing.
//  4. Act on that plan. --dry-run prints it (dryrun.go), --offline fails unless
//     it is empty (offline.go), and a live run executes it (execute.go).
//
// Resuming a run or adding rows to it needs no code of its own, because step 3
// finds whatever is already recorded. The runner does not grade answers; the
// analyzer does that from the recording.
//
// [Sweep] and [Eval] return the recording whenever there is something to
// report, even if they also return an error.
package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/exchange/scrub"
	"github.com/tooltape/tooltape/internal/exitcode"
	"github.com/tooltape/tooltape/internal/plan"
	"github.com/tooltape/tooltape/internal/run/spending"
	"github.com/tooltape/tooltape/internal/text/plain"
	"github.com/tooltape/tooltape/proxy"
)

var errInterrupted = exitcode.Unfinished("interrupted")

// run does all that sweeps and suites have in common. The defaults are the
// settings to use if neither the flags nor the cassette give them. addRows
// completes the job with the sweep's or the suite's plan and rows.
func run(ctx context.Context, o Options, defaults plan.Settings, addRows func(*job) error) (*cassettes.Recording, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	recording, err := runOnce(ctx, o, defaults, addRows)
	if !errors.Is(err, errSwitchToResponses) {
		return recording, err
	}
	note(o.Notes, "The provider serves this request only on the Responses API. Switching to --api responses, which the cassette remembers.")
	o.API = "responses"
	return runOnce(ctx, o, defaults, addRows)
}

// errSwitchToResponses ends a run that should begin again on the Responses API.
var errSwitchToResponses = errors.New("the provider asks for the Responses API")

// runOnce runs with the API that the flags, the cassette or the defaults give.
func runOnce(ctx context.Context, o Options, defaults plan.Settings, addRows func(*job) error) (*cassettes.Recording, error) {
	c := &cassette{options: o}
	// A run that sends requests closes the cassette itself, and checks the error.
	defer c.close(proxy.Interrupted) //nolint:errcheck // any other run has nothing new to save
	past, err := c.readHistory()
	if err != nil {
		return nil, err
	}
	j, err := newJob(o, past, defaults)
	if err != nil {
		return nil, err
	}
	if err := addRows(j); err != nil {
		return nil, err
	}
	return j.carryOut(ctx, c)
}

// manyRows is the number of rows at which planning takes several seconds.
const manyRows = 50_000

// carryOut plans the job's work, and then prints, checks or executes it.
func (j *job) carryOut(ctx context.Context, c *cassette) (*cassettes.Recording, error) {
	if len(j.rows) >= manyRows {
		note(j.Notes, "Building the requests of %s to see which are recorded.", plain.Count(len(j.rows), j.rowNoun))
	}
	old, err := j.readOldAnswers(c)
	if err != nil {
		return nil, err
	}
	if err := j.checkApproval(ctx, c, old); err != nil {
		return nil, err
	}
	planJSON, err := encodePlan(j.plan)
	if err != nil {
		return nil, err
	}
	p, err := c.startProxy(j, planJSON)
	if err != nil {
		return nil, err
	}
	provider := client{endpoint: j.endpoint, proxy: p}
	w, err := planWork(ctx, provider.api, j.rows, provider.lookUp)
	if err != nil {
		return nil, err
	}
	w.sample.Add(old.sample)

	switch {
	case j.DryRun:
		j.printDryRun(w.forecast(old.requestSizes), c.session.Revisited())
		return nil, nil
	case j.Offline:
		return j.checkOffline(w, *c.session.Recording(), planJSON)
	}
	lacksCredential := bytes.Contains(j.plan.Settings.ExtraBody, []byte(scrub.Placeholder))
	if lacksCredential && len(w.withState(missing, failed)) > 0 {
		return nil, errors.Join(fmt.Errorf("%s was recorded with a credential in --extra-body, which is not saved; give --extra-body again", j.Cassette), c.restorePlan(j))
	}
	return j.record(ctx, c, provider, w)
}

// record executes the work and saves the cassette.
func (j *job) record(ctx context.Context, c *cassette, provider client, w work) (*cassettes.Recording, error) {
	s := c.session
	sources := slices.Clone(j.Reuse)
	if s.Revisited() > 0 {
		sources = append(sources, "earlier takes of "+j.Cassette)
	}
	x := &executor{
		client:        provider,
		options:       j.Options,
		rowNoun:       j.rowNoun,
		private:       j.private(),
		copiesAnswers: len(sources) > 0,
		spending:      spending.Meter{Prices: plan.OnePrice(j.plan.Settings.Price), Budget: j.Budget},
	}
	end, workErr := x.execute(ctx, w)
	x.noteSpending(end)

	if err := c.save(j.past, end); err != nil {
		return nil, errors.Join(err, workErr)
	}
	if copied := s.Summary().Reused; copied > 0 {
		note(j.Notes, "Copied %s from %s.", plain.Count(copied, "answer"), strings.Join(sources, " or "))
	}
	// The API is ours to choose only if neither the user nor a recorded answer has fixed it.
	_, refusedByChat := errors.AsType[needsResponses](workErr)
	hasAnswer := j.past.binding || end != stoppedBeforeAnyAnswer || s.Summary().Reused > 0
	if refusedByChat && j.API == "" && !hasAnswer {
		return nil, errSwitchToResponses
	}
	if end == stoppedBeforeAnyAnswer {
		return nil, errors.Join(workErr, c.restorePlan(j))
	}
	return s.Recording(), workErr
}
