package graders

// needsTools holds the tools that a case needs and the server does not have.
// If there are any, every row of the case fails, whatever the model did.
type needsTools []string

func (missing needsTools) grade(*row) (reason string, applies bool) {
	if len(missing) > 0 {
		return "the tool list has no " + list(missing, "or"), true
	}
	return "", true
}
