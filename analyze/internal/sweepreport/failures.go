package sweepreport

type failure struct {
	Target string `json:"target"`
	cell
	Trial   int     `json:"trial"`
	Seed    int64   `json:"seed"`
	Outcome Outcome `json:"outcome"`
	Query   string  `json:"query"`
	Pick    string  `json:"pick,omitempty"`
	Reply   string  `json:"reply,omitempty"`
	Error   string  `json:"error,omitempty"`
}

func (a *analysis) failures() []failure {
	failures := []failure{}
	for _, it := range a.all {
		if it.Outcome != Correct {
			failures = append(failures, failure{
				it.Target, cell(it.Key.Cell), it.Key.Trial, it.Key.Seed, it.Outcome, it.Query, it.Pick, it.Reply, it.Failure,
			})
		}
	}
	return failures
}

// A suspect is a query that never led to its target, even with the target
// offered alone. The fault may well be the query's.
type suspect struct {
	Target  string `json:"target"`
	Cue     string `json:"cue"`
	Query   string `json:"query"`
	Answers int    `json:"answers"`
}

func (a *analysis) suspects() []suspect {
	type query struct{ target, cue string }
	answers, cleared := map[query]int{}, map[query]bool{}
	for _, it := range a.all {
		if q := (query{it.Target, it.Key.Cue}); it.Answered() {
			answers[q]++
			cleared[q] = cleared[q] || it.Outcome == Correct
		}
	}
	suspects := []suspect{}
	for _, it := range a.all {
		if q := (query{it.Target, it.Key.Cue}); it.Key.Count == 1 && it.Answered() && !cleared[q] {
			suspects, cleared[q] = append(suspects, suspect{it.Target, it.Key.Cue, it.Query, answers[q]}), true
		}
	}
	return suspects
}
