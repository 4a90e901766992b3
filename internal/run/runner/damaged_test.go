package runner

import (
	"strings"
	"testing"

	"github.com/tooltape/tooltape/internal/plan"
)

func TestManifestWithoutCatalog(t *testing.T) {
	r := &run{past: plan.Plan{Sweep: new(plan.Sweep)}, plan: plan.Plan{Sweep: new(plan.Sweep)}}
	if err := r.chooseCatalog(SweepOptions{}); err == nil || !strings.Contains(err.Error(), "it has no catalog") {
		t.Errorf("got %v", err)
	}
}
