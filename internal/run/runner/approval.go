package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/tooltape/tooltape/internal/run/spending"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// oldAnswers describes the recorded answers that a run may replace. They are
// the best guide to what the new answers will cost.
type oldAnswers struct {
	count int
	// requestSizes has the length in bytes of each answered request, by row.
	requestSizes map[tags][]int
	// sample is empty if the answers came from a different model.
	sample spending.Sample
}

// readOldAnswers reads the cassette's answers if this run may replace them,
// which is when something has changed or --fresh was given.
func (j *job) readOldAnswers(c *cassette) (oldAnswers, error) {
	old := oldAnswers{requestSizes: map[tags][]int{}}
	hasAnswers := j.past.binding && !j.past.onlyFailures
	mayReplace := j.Fresh || len(j.changes()) > 0
	if j.Offline || !hasAnswers || !mayReplace {
		return old, nil
	}
	for e, err := range c.session.Recording().Exchanges {
		if err != nil {
			return old, err
		}
		got := replyOf(e)
		if e.Superseded || !got.Answered() {
			continue
		}
		row, size := tags{e.Case, e.Rep}, len(e.Request.Body)
		old.count++
		old.requestSizes[row] = append(old.requestSizes[row], size)
		if j.plan.Settings.Model == j.past.plan.Settings.Model {
			old.sample.Add(spending.SampleOf(size, got.Turn.Usage))
		}
	}
	return old, nil
}

// checkApproval returns an error if the job changes the recording and the user
// has not approved that. A dry run prints the same message and continues.
func (j *job) checkApproval(ctx context.Context, c *cassette, old oldAnswers) error {
	approved := j.Approve || j.Fresh
	if approved || j.Offline || !j.past.binding || len(j.changes()) == 0 {
		return nil
	}
	// An edit to a suite needs no approval if it changes no recorded request.
	// An example is a new stub for a tool that the model never called.
	if j.plan.Suite != nil && len(j.settingChanges) == 0 {
		// This proxy ignores --reuse, so only the cassette's own answers count.
		readOnly, err := c.session.ReadOnlyProxy()
		if err != nil {
			return err
		}
		own := client{endpoint: j.endpoint, proxy: readOnly}
		w, err := planWork(ctx, own.api, j.rows, own.lookUp)
		if err != nil || w.answersFound >= old.count {
			return err
		}
	}
	message := fmt.Sprintf("%s was recorded differently:%sAdd --approve to record a new take, paying only for the changed requests,\nor name another cassette.",
		j.Cassette, indentedList(j.changes()))
	if !j.DryRun {
		return errors.New(message)
	}
	fmt.Fprintln(j.Notes, plain.Text(message))
	return nil
}
