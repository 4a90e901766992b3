package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func strata(n int, base, other Count) []Stratum {
	return slices.Repeat([]Stratum{{Base: base, Other: other}}, n)
}

var pass, fail = Count{K: 3, N: 3}, Count{K: 0, N: 3}

func TestJudge(t *testing.T) {
	for name, c := range map[string]struct {
		strata []Stratum
		want   Judgement
	}{
		"one breaks":       {strata(1, pass, fail), Judgement{Inconclusive, 0.05, 0.05, 0, 3}},
		"two break":        {strata(2, pass, fail), Judgement{Regressed, 0.0025, 0.0025, 4, 6}},
		"two are fixed":    {strata(2, fail, pass), Judgement{Improved, 0.0025, 0.0025, 4, 6}},
		"at the threshold": {[]Stratum{{Base: pass, Other: fail}, {Base: pass, Other: Count{K: 2, N: 3}}}, Judgement{Regressed, 0.025, 0.025, 4, 6}},
		"no change":        {strata(17, pass, pass), Judgement{Inconclusive, 1, 1, 4, 51}},
		"one rep":          {strata(6, Count{K: 1, N: 1}, Count{K: 0, N: 1}), Judgement{Regressed, 0.015625, 0.015625, 6, 6}},
		"one arm only":     {strata(9, Count{}, fail), Judgement{Inconclusive, 1, 1, 0, 0}},
		"overwhelming":     {strata(500, pass, fail), Judgement{Regressed, minP, minP, 4, 1500}},
	} {
		if got := Judge(c.strata)[0]; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestJudgeCorrectsForSeveralTests(t *testing.T) {
	got := Judge(strata(6, Count{K: 1, N: 1}, Count{K: 0, N: 1}), strata(9, pass, pass))[0]
	if want := (Judgement{Inconclusive, 0.015625, 0.03125, 0, 6}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// enumerate counts the ways of placing each stratum's passes among its trials,
// by how many passes the other arm then has in all.
func enumerate(list []Stratum) map[int]float64 {
	ways := map[int]float64{0: 1}
	for _, s := range list {
		next := map[int]float64{}
		for placing := range uint(1) << (s.Base.N + s.Other.N) {
			if bits.OnesCount(placing) == s.Base.K+s.Other.K {
				for passes, n := range ways {
					next[passes+bits.OnesCount(placing>>s.Base.N)] += n
				}
			}
		}
		ways = next
	}
	return ways
}

func TestPermuteAgreesWithEnumeration(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	count := func() Count { n := 1 + r.IntN(4); return Count{K: r.IntN(n + 1), N: n} }
	for range 300 {
		list, observed := make([]Stratum, 1+r.IntN(6)), 0
		for i := range list {
			list[i] = Stratum{Base: count(), Other: count()}
			observed += list[i].Other.K
		}
		p, direction := permutationTest(list)
		tail, all, excess := 0.0, 0.0, 0.0
		for passes, n := range enumerate(list) {
			all, excess = all+n, excess+n*float64(observed-passes)
			if passes == observed || (passes < observed) == (direction == Regressed) {
				tail += n
			}
		}
		if math.Abs(p-tail/all) > 1e-8 || excess != 0 && (excess < 0) != (direction == Regressed) {
			t.Fatalf("%v: got %s at %g, want %g", list, direction, p, tail/all)
		}
	}
}

// With one trial an arm, the test is the sign test.
func TestManyStrata(t *testing.T) {
	const n = 100_000
	for _, fixed := range []int{49_700, 49_000} {
		list := append(strata(fixed, Count{K: 0, N: 1}, Count{K: 1, N: 1}), strata(n-fixed, Count{K: 1, N: 1}, Count{K: 0, N: 1})...)
		got, want := Judge(list)[0].P, distuv.Binomial{N: n, P: 0.5}.CDF(float64(fixed))
		if math.Abs(got/want-1) > 1e-6 {
			t.Errorf("%d of %d: got %g, want %g", fixed, n, got, want)
		}
	}
}
