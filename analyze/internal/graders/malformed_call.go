package graders

// malformedCall fails a row in which the provider rejected a call that the
// model wrote. That is the model's mistake, so it is a failure and not an error.
type malformedCall struct{}

func (malformedCall) grade(r *row) (reason string, applies bool) {
	if r.Rejected != "" {
		return "the provider rejected the model's call: " + excerpt(r.Rejected), true
	}
	return "", true
}
