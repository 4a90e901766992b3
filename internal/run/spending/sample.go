package spending

import "github.com/tooltape/tooltape/internal/wire"

// These guesses are used until the provider has reported some token usage.
const (
	bytesPerToken   = 4
	tokensPerAnswer = 100
)

// A Sample adds up the token usage of some answers and the length of their
// requests. It is used to estimate the usage of other requests.
type Sample struct {
	answers, requestBytes int
	usage                 wire.Usage
}

// SampleOf returns the sample of one answer. It is empty if the provider
// reported no usage.
func SampleOf(requestBytes int, usage wire.Usage) Sample {
	if usage.Prompt <= 0 {
		return Sample{}
	}
	return Sample{answers: 1, requestBytes: requestBytes, usage: usage}
}

// Add adds another sample to s.
func (s *Sample) Add(other Sample) {
	s.answers += other.answers
	s.requestBytes += other.requestBytes
	s.usage.Add(other.usage)
}

// Estimate guesses the usage of a request, assuming that no tokens are cached.
func (s *Sample) Estimate(requestBytes int) wire.Usage {
	if s.answers == 0 {
		return wire.Usage{Prompt: requestBytes / bytesPerToken, Completion: tokensPerAnswer}
	}
	return wire.Usage{
		Prompt:     int(float64(requestBytes) * float64(s.usage.Prompt) / float64(s.requestBytes)),
		Completion: s.usage.Completion / s.answers,
	}
}
