package stats

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tooltape/tooltape/internal/text/tally"
)

var runs = flag.Int("runs", 100, "simulated data sets for each setting of the coverage test; the gate's test uses ten times as many")

// A population is where a simulated eval's clusters come from. Each has a rate
// of its own, from a beta distribution.
type population struct {
	items       int
	rate        float64
	correlation float64 // between two items of one cluster
	counted     float64 // the share of items that are in the denominator
}

func (p population) cluster(r *rand.Rand) float64 {
	size := 1/p.correlation - 1
	for {
		// Both of the gammas behind a beta can underflow.
		if rate := (distuv.Beta{Alpha: p.rate * size, Beta: (1 - p.rate) * size, Src: r}).Rand(); !math.IsNaN(rate) {
			return rate
		}
	}
}

func (p population) sample(r *rand.Rand, rate float64) (c Count) {
	for range p.items {
		if r.Float64() < p.counted {
			c.Add(r.Float64() < rate)
		}
	}
	return c
}

// allowance is how far by chance a simulated share may stray from a true one.
func allowance(share float64, n int) float64 { return 2.5 * math.Sqrt(share*(1-share)/float64(n)) }

func TestCoverage(t *testing.T) {
	const least = 0.93
	// In the second arm a share of the clusters never pass, and the rest are as in the first.
	const broken = 0.05
	var pooled Count
	for _, clusters := range []int{17, 68} {
		b := NewBootstrap(clusters)
		for i, p := range []population{
			{3, 0.5, 0.3, 1}, {24, 0.8, 0.05, 1}, {24, 0.95, 0.5, 1}, {3, 0.98, 0.9, 1}, {6, 0.995, 0.3, 1}, {3, 0.9, 0.3, 0.1},
		} {
			r := rand.New(rand.NewPCG(uint64(clusters), uint64(i)))
			var rates, differences Count
			for range *runs {
				first, second := make([]Count, clusters), make([]Count, clusters)
				for k := range clusters {
					rate := p.cluster(r)
					if first[k] = p.sample(r, rate); r.Float64() < broken {
						rate = 0
					}
					second[k] = p.sample(r, rate)
				}
				if e := b.Rate(first); e != nil {
					rates.Add(e.Low <= p.rate && p.rate <= e.High)
				}
				if e := b.Difference(first, second); e != nil {
					differences.Add(e.Low <= p.rate*broken && p.rate*broken <= e.High)
				}
			}
			result := fmt.Sprintf("%d clusters, %+v: rate %.1f%%, difference %.1f%%", clusters, p, 100*rates.Rate(), 100*differences.Rate())
			t.Log(result)
			if min(rates.Rate(), differences.Rate()) < least-allowance(least, *runs) {
				t.Error("too little coverage:", result)
			}
			pooled = tally.Sum([]Count{pooled, rates, differences})
		}
	}
	if pooled.Rate() < least {
		t.Errorf("coverage over all settings is %.1f%%", 100*pooled.Rate())
	}
}

func TestFalseAlarms(t *testing.T) {
	for i, c := range []struct {
		strata int
		population
	}{
		{17, population{3, 0.9, 0.3, 1}}, {68, population{3, 0.7, 0.5, 1}}, {20, population{10, 0.5, 0.05, 1}}, {200, population{1, 0.8, 0.3, 1}},
	} {
		r := rand.New(rand.NewPCG(3, uint64(i)))
		var alarms Count
		for range 10 * *runs {
			list := make([]Stratum, c.strata)
			for k := range list {
				rate := c.cluster(r)
				list[k] = Stratum{Base: c.sample(r, rate), Other: c.sample(r, rate)}
			}
			alarms.Add(Judge(list)[0].Verdict == Regressed)
		}
		t.Logf("%+v: %.2f%% false alarms", c, 100*alarms.Rate())
		if alarms.K == 0 || alarms.Rate() >= Level {
			t.Errorf("%+v: %d false alarms in %d", c, alarms.K, alarms.N)
		}
	}
}
