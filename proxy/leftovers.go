package proxy

import (
	"net/http"
	"slices"

	"github.com/tooltape/tooltape/internal/exchange/location"
	"github.com/tooltape/tooltape/internal/exchange/rpc"
	"github.com/tooltape/tooltape/internal/tape"
)

// leftovers says which parts of the recording a replay has not reached.
func (p *Proxy) leftovers() (left tape.Leftovers) {
	p.mu.Lock()
	defer p.mu.Unlock()
	touched, used := map[string]bool{}, map[*tape.Entry]bool{}
	for id, use := range p.requests {
		touched[id.Case] = true
		for nth, e := range p.recorded[id].Answers {
			used[e] = nth < use.Asked || p.mcp.repeatable[e] // a client may also shake hands less often
		}
	}
	wholeCassette := !location.IsFolder(p.tape.Name)
	skippedCases := map[string]bool{}
	for i, e := range p.tape.Entries {
		if e.Summary.Superseded || p.mcp.optional[e] || used[e] {
			continue
		}
		if !wholeCassette && !touched[e.Summary.Case] {
			skippedCases[e.Summary.Case] = true
			continue
		}
		if left.Unused == 0 {
			left.FirstUnused = i
		}
		left.Unused++
	}
	left.SkippedCases = len(skippedCases)
	left.Unconnected = p.unconnected(touched)
	return left
}

// unconnected names the stdio servers that the touched cases recorded, and that no
// client reached. A run that touched no case, or every tagged one, needs them all.
func (p *Proxy) unconnected(touched map[string]bool) (names []string) {
	skippedCase := slices.ContainsFunc(p.tape.Entries, func(e *tape.Entry) bool { return e.Summary.Case != "" && !touched[e.Summary.Case] })
	needsAll := len(touched) == 0 || !skippedCase
	p.mcp.mu.Lock()
	defer p.mcp.mu.Unlock()
	for _, e := range p.tape.Entries {
		name, isStdio := rpc.StdioName(e.Summary.Request.URL)
		needed := isStdio && (needsAll || touched[e.Summary.Case])
		if needed && p.mcp.servers[mcpServer{e.Summary.Upstream, "/" + name}] == nil && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// indexMCP finds a tape's MCP exchanges. It also computes their keys again, because
// the keys in a store of the first release include the request's id.
func (p *Proxy) indexMCP(t *tape.Tape) error {
	notMCP := map[string]bool{} // by URL, so that only one of a provider's requests is unpacked
	isMCP := map[string]bool{}
	for _, e := range t.Entries {
		address := e.Summary.Request.URL
		if e.Summary.Request.Method != http.MethodPost || notMCP[address] {
			continue
		}
		request, err := e.Request(nil)
		if err != nil {
			return err
		}
		message, ok := rpc.ParseMCP(request.Body)
		if !ok {
			notMCP[address] = !isMCP[address]
			continue
		}
		isMCP[address] = true
		e.Key, e.Size = p.rules.Key(tape.ForMatching(request))
		if t == p.tape && message.Repeatable() {
			p.mcp.repeatable[e] = true
			p.mcp.optional[e] = message.DependsOnTiming()
			p.mcp.anyCase[withoutCase(e.ID())] = e.ID()
		}
	}
	return nil
}
