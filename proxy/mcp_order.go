package proxy

import "github.com/tooltape/tooltape/cassettes"

// A placement says where in p.added an exchange is, and at which tick it began.
type placement struct{ index, began int }

// commitInOrder is commit for an exchange with an MCP server.
func (p *Proxy) commitInOrder(r *request, e *cassettes.Exchange, earlier attempt, began int, counter *int) error {
	p.mcp.committing.Lock()
	defer p.mcp.committing.Unlock()
	p.mu.Lock()
	before := len(p.added)
	p.mu.Unlock()
	err := p.commit(r, e, earlier, began, counter)

	p.mu.Lock()
	defer p.mu.Unlock()
	for index := before; index < len(p.added); index++ { // model calls may have been added too
		if p.added[index].ID() == r.id {
			p.orderEqualCalls(r, index, began)
		}
	}
	return err
}

// orderEqualCalls moves the exchange at an index of p.added before any equal request
// that began after it. Concurrent calls end in any order, but a replay gives out
// their answers in the order of asking. The caller holds p.mu.
func (p *Proxy) orderEqualCalls(r *request, index, began int) {
	p.mcp.placed[r.id] = append(p.mcp.placed[r.id], placement{index, began})
	equal := p.mcp.placed[r.id]
	for i := len(equal) - 1; i > 0 && equal[i-1].began > began; i-- {
		a, b := &equal[i-1], &equal[i]
		a.began, b.began = b.began, a.began
		p.added[a.index], p.added[b.index] = p.added[b.index], p.added[a.index]
	}
}
