package runner

import (
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/plan"
)

func TestManifestWithoutCatalog(t *testing.T) {
	j := &job{past: history{plan: plan.Plan{Sweep: new(plan.Sweep)}}}
	if err := j.chooseCatalog(SweepOptions{}); err == nil || !strings.Contains(err.Error(), "it has no catalog") {
		t.Errorf("got %v", err)
	}
}
