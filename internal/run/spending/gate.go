package spending

import (
	"fmt"

	"github.com/tooltape/tooltape/cassettes"
	"github.com/tooltape/tooltape/internal/modelcall"
	"github.com/tooltape/tooltape/internal/text/plain"
)

// Admit is the [modelcall.Gate] that counts a recorded program's model calls, and
// refuses those that the budget has no room for. Other requests pass uncounted.
func (m *Meter) Admit(request cassettes.Request) (ended func(*cassettes.Exchange), err error) {
	asked := &cassettes.Exchange{Request: request}
	if dialect, _ := modelcall.Of(asked); dialect == "" {
		return func(*cassettes.Exchange) {}, nil
	}
	model := modelcall.PromptOf(asked).Model
	if m.Budget != nil && m.Prices.For(model) == nil {
		return nil, fmt.Errorf("--budget needs a price for the model %q; add --price %s", model, plain.Quote(model+"=IN,OUT"))
	}
	reserved, err := m.Reserve(model, len(request.Body))
	if err != nil {
		return nil, err
	}
	return func(e *cassettes.Exchange) { m.Settle(reserved, new(modelcall.Classify(e))) }, nil
}
